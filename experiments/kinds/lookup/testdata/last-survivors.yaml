# Two peers survive, and may be cut off from each other while they find all the others dead.
peers: 24
duration: 2m
network:
  topology: {model: flat}
faults:
  - {at: 1s, for: 8s, partition: [50%, 50%]}
  - {at: 1s, crash: 90%}
experiment: {kind: lookup, upkeep: 1500ms, lookups: 300, keys: 0, verify: true}
