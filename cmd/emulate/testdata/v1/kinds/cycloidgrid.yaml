version: 1
description: "The CycloidGrid paper's medium point, under four policies"
seed: 1
peers: 40
duration: 10min
joins: at-start
warmup: 2min
engine:
  clock: virtual
  speed: 120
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
  uplink: {uniform: [10Mbps, 1Gbps]}
  downlink: {uniform: [10Mbps, 1Gbps]}
  jitter: 0s
  background: medium
  background_unit: 1kB
  core_bandwidth: false
  loss: 0%
hosts:
  model: volunteers
  reference: auto
  classes: 8
  bandwidth: false
churn:
  model: none
faults: []
experiment:
  kind: cycloidgrid
  policy: proximity
  sample: 3
  jobs:
    model: cycloidgrid
    gap: {weibull: {shape: 4.25, scale: 7.86s}}
    tasks: {weibull: {shape: 1.76, scale: 2.11}}
    task_mean: 5.417
    task_sd: 6.1
    constrained: 30%
  clients: auto
  ccr: 2
  transfer: overlay
  estimator: paper
  tree:
    speed: [1/2, 1, 2]
    memory: [1GiB, 4GiB, 16GiB]
    disk: [10GB, 100GB, 1TB]
  refresh: auto
  heartbeat: auto
  replicas: auto
  liars: 0%
  defence: true
  poison_threshold: 50%
  verify: false
  overlay: cycloid
  routing: recursive
  successors: 8
  leaf_set: 16
  dimension: auto
  upkeep: 10min
  timeout: auto
