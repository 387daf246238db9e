# Each method's hop limit follows from the share of able peers.
version: 1
description: The four methods as able hosts become rare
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
    experiment.able: [10%, 1%, 0.2%]
    experiment.method: [flood, expanding-ring, random-walk, bloom]
