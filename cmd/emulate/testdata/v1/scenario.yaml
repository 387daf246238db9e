# A scenario of format version 1. Every later release must read it as it stands.
version: 1
description: Equity against stealing, with most sorts of setting
seed: 7
peers: 20
duration: 2h
joins: {over: 10s}
warmup: 1s
engine: {clock: virtual, speed: 1, dispatch: sharded, shards: auto}
network:
  topology: {model: waxman, routers: 10}
  delay_scale: 1.5
  min_delay: 1ms
  access_delay: {uniform: [2ms, 20ms]}
  uplink: 5Mbps
  downlink: 25Mbps
  jitter: {exponential: 1ms}
  loss: 0.1%
  background: 10%
hosts:
  tiers: [1, 1/2]
churn: {model: fraction, share: 30%, crash_share: 0.5, when: spread}
faults:
  - {at: 40s, crash: 10%}
  - {at: 1m, for: 5s, partition: [50%, 50%]}
experiment:
  kind: stealing
  strategy: v1
  work_per_peer: 100s
  tasks_per_peer: 4
  checkpoint: true
  overlay: chord
  upkeep: 10s
sweep:
  vary: {experiment.overlay: [chord]}
  cases:
    equity: {experiment.strategy: equity}
    v1: {experiment.strategy: v1}
  seeds: 2
