version: 1
description: "An image rendered on C3P under churn, with samplication, accounts and the result store"
seed: 1
peers: 16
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
  model: sessions
  crash_share: 50%
  preset: skype
  up: {exponential: 30min}
  down: {exponential: 2min}
faults: []
experiment:
  kind: c3p
  application: render
  gridlets: 4
  work: 10s
  fragments: 8
  width: 8
  input: ""
  format: ""
  output_format: ""
  program: []
  time_limit: 1min
  consumers: one
  jobs: 2
  start: auto
  pause: 1min
  repeat: 100%
  verification: samplication
  replicas: 2
  samples: 1
  colluders: 0%
  forgers: 0%
  forged: 50%
  faulty: 0%
  fakes: 10%
  slander: 10%
  pacts: 25%
  incentives: true
  economy:
    budget: 2000
    max_price: 5
    period: 10min
    allowance: 1
    decay: 5%
    least: 30%
    trusted: 50%
  store: true
  store_lifetime: 1h
  store_limit: 16kB
  copies: auto
  providers: 64
  selection: rated
  pipeline: 2
  cost_samples: 3
  weights:
    cpu: 0.6
    memory: 0.2
    bandwidth: 0.2
  super_peers: auto
  families: 1
  versions: 1
  overlay: pastry
  routing: recursive
  successors: 8
  leaf_set: 16
  dimension: auto
  upkeep: 30s
  timeout: auto
