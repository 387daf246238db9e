# Figure 12 of Esteves, Ferreira and Veiga. With 32 families of applications, a consumer's neighbours
# seldom have the right one, so it asks the super-peers.
version: 1
description: Hops that C3P takes to discover providers, against the number of peers
peers: 400
duration: 2m
network:
  topology: {model: flat, delay: 20ms}
hosts:
  tiers: [1]
experiment:
  kind: c3p
  application: montecarlo
  consumers: all
  families: 32
  gridlets: 1
  work: 5s
  start: 30s
  pause: 5m
  verification: none
  upkeep: 5m
sweep:
  metric: mean_discovery_hops
  seeds: 3
  vary:
    peers: [100, 400, 1600, 6400]
