version: 1
description: "Hops, latency and load of lookups on Chord, Cycloid and Pastry"
seed: 1
peers: 30
duration: 30s
joins: at-start
warmup: 0s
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
  kind: lookup
  overlay: chord
  routing: recursive
  successors: 8
  leaf_set: 16
  dimension: auto
  upkeep: 30s
  timeout: auto
  lookups: 50
  after_faults: false
  keys: 10
  replicas: auto
  verify: false
