version: 1
description: "Equity against stealing, with most sorts of setting"
seed: 8
peers: 20
duration: 2h
joins:
  over: 10s
warmup: 1s
engine:
  clock: virtual
  speed: 1
  dispatch: sharded
  shards: auto
network:
  topology:
    model: waxman
    routers: 10
    plane_km: 1000
    links_per_router: 2
    bandwidth: {uniform: [10Mbps, 1Gbps]}
    alpha: 0.15
    beta: 0.2
  delay_scale: 1.5
  min_delay: 1ms
  access_delay: {uniform: [2ms, 20ms]}
  uplink: 5Mbps
  downlink: 25Mbps
  jitter: {exponential: 1ms}
  background: 10%
  background_unit: 1kB
  core_bandwidth: false
  loss: 0.1%
hosts:
  model: tiers
  tiers: [1, 1/2]
churn:
  model: fraction
  share: 30%
  crash_share: 50%
  when: spread
  stay: {uniform: [20s, 40s]}
faults:
  - {at: 40s, crash: 10%}
  - {at: 1min, for: 5s, partition: [50%, 50%]}
experiment:
  kind: stealing
  strategy: v1
  work_per_peer: 100s
  tasks_per_peer: 4
  checkpoint: true
  timestamp: auto
  steal_cost: auto
  min_steal: auto
  victims: 8
  steal_retry: auto
  buckets: 8
  replicas: 3
  overlay: chord
  routing: recursive
  successors: 8
  leaf_set: 16
  dimension: auto
  upkeep: 10s
  timeout: auto
