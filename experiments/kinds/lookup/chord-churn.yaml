# Stoica et al. (2003), section V: nodes join and leave gracefully, each at the same rate, while one
# lookup is made a second. For another row of the paper's table: --set churn.rate=0.05/s
version: 1
description: The Chord paper's lookups under steady joins and leaves
peers: 1000
duration: 3h
warmup: 800s                # stale fingers have reached their steady share by then
network:
  topology: {model: flat, delay: {exponential: 50ms}}
churn:
  model: poisson
  rate: 0.4/s
  crash_share: 0%
experiment:
  kind: lookup
  overlay: chord
  routing: iterative
  successors: 20
  timeout: 500ms
  upkeep: 30s               # each round comes 15 to 45 s after the last
  lookups: 10000
  keys: 0
