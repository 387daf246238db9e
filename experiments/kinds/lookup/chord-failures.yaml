# Stoica et al. (2003), section V: a share of the nodes crashes at once, and nothing is repaired.
# For another row of the paper's table: --set faults.0.crash=50%
version: 1
description: The Chord paper's lookups after a mass crash, without repair
peers: 1000
duration: 1h
network:
  topology: {model: flat, delay: {exponential: 50ms}}
faults:
  - {at: 1s, crash: 20%}
experiment:
  kind: lookup
  overlay: chord
  routing: iterative
  successors: 20
  timeout: 500ms
  upkeep: off               # dead fingers stay in the tables
  lookups: 10000
  after_faults: true
  keys: 0
