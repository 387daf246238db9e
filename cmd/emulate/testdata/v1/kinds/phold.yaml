version: 1
description: "The engine's speed, on the PHOLD benchmark"
seed: 1
peers: 20
duration: 1s
joins: at-start
warmup: 200ms
engine:
  clock: virtual
  speed: 1
  dispatch: auto
  shards: auto
network:
  topology:
    model: flat
    delay: {uniform: [1ms, 100ms]}
  delay_scale: 1
  min_delay: 1ms
  access_delay: auto
  uplink: 5Mbps
  downlink: 25Mbps
  jitter: 0s
  background: none
  background_unit: 1kB
  core_bandwidth: false
  loss: 0%
hosts:
  model: tiers
  tiers: [1, 1/2, 1/3, 1/4, 1/5, 1/6, 1/7, 1/8]
churn:
  model: none
faults: []
experiment:
  kind: phold
  in_flight: 1
