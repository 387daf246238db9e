# A deeper filter sees more peers, but is fuller and costs more upkeep.
version: 1
description: How far should the filters see?
peers: 2000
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
    experiment.depth: [1, 2, 3, 4, 5]
