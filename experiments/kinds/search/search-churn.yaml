# Half of those who go crash, so links, filters and outer peers go stale between rounds.
version: 1
description: The four methods under sessions of minutes
peers: 2000
duration: 5m
network:
  topology: {model: waxman, routers: 200}
hosts: {model: volunteers}
churn:
  model: sessions
  up: {exponential: 5m}
  down: {exponential: 1m}
experiment:
  kind: search
  queries: 500
  upkeep: 20s
sweep:
  vary:
    experiment.method: [flood, expanding-ring, random-walk, bloom]
