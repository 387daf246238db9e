version: 1
description: "Queueing delay under Poisson traffic, from 30% to 90% load"
seed: 1
peers: 4
duration: 30s
joins: at-start
warmup: 20s
engine:
  clock: virtual
  speed: 1
  dispatch: auto
  shards: auto
network:
  topology:
    model: waxman
    routers: 500
    plane_km: 1000
    links_per_router: 2
    bandwidth: {uniform: [10Mbps, 1Gbps]}
    alpha: 0.15
    beta: 0.2
  delay_scale: 1
  min_delay: 1ms
  access_delay: auto
  uplink: 1Mbps
  downlink: 10Mbps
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
  kind: traffic
  rate: 50/s
  size: 1.25kB
  bulk: false
