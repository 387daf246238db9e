version: 1
description: "How often 4-hour tasks fail on random, best-grouped and predicted hosts"
seed: 1
peers: 30
duration: 2d
joins: at-start
warmup: 1d
engine:
  clock: virtual
  speed: 1
  dispatch: auto
  shards: auto
network:
  topology:
    model: flat
    delay: 70ms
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
  model: volunteers
  reference: auto
  classes: 8
  bandwidth: false
churn:
  model: sessions
  crash_share: 50%
  preset: skype
  up: auto
  down: auto
faults: []
experiment:
  kind: reliability
  policy: predicted
  task: 4h
  tasks: 2000
  submit_over: auto
  probes: 8
  poll: auto
  bounds:
    a: auto
    f: 0.6
    c: 0.15
  edges:
    cores: [2, 4, 8, 16]
    memory: [256MiB, 512MiB, 768MiB, 1GiB, 1.5GiB, 2GiB, 3GiB, 4GiB, 6GiB, 8GiB, 12GiB, 16GiB, 24GiB, 32GiB, 48GiB, 64GiB]
    availability: [25%, 50%, 75%]
  degree: 4
  upkeep: 1h
  timeout: auto
  verify: false
