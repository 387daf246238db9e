# One peer in a hundred is able at every size.
version: 1
description: Bloom filters and flooding from 100 to 10,000 peers
peers: 1000
duration: 5m
network:
  topology: {model: waxman, routers: 200}
hosts: {model: volunteers}
experiment:
  kind: search
  queries: 500
  upkeep: 1m
sweep:
  vary:
    peers: [100, 1000, 10000]
    experiment.method: [flood, bloom]
