# A converged overlay that nobody leaves. Each lookup is judged against the key's true owner.
version: 1
description: Hops, latency and load of lookups on Chord, Cycloid and Pastry
peers: 1000
duration: 5m
network:
  topology: {model: waxman, routers: 500}
experiment:
  kind: lookup
  overlay: chord            # chord | cycloid | pastry
  lookups: 10000            # in all
  keys: 1000                # in the replicated store
  upkeep: 30s
sweep:
  vary:
    experiment.overlay: [chord, cycloid, pastry]
