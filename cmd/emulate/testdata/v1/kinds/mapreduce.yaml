version: 1
description: "Equity against tiers on a MapReduce job, scaled to 1,000 volunteers"
seed: 1
peers: 10
duration: 0s
joins: at-start
warmup: 0s
engine:
  clock: virtual
  speed: 1
  dispatch: auto
  shards: auto
network:
  topology:
    model: flat
    delay: 13s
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
  model: fraction
  share: 50%
  crash_share: 50%
  when: after-join
  stay: {uniform: [20s, 40s]}
faults: []
experiment:
  kind: mapreduce
  strategy: v2
  maps: 4
  reduces: auto
  task: 100s
  size: 50MB
  fan_out: auto
  shuffle: sequential
  checkpoint: false
  timestamp: 8000s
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
  upkeep: 20000s
  timeout: auto
