# Figure 8 of Esteves, Ferreira and Veiga. Every replica goes to a random one of 500 providers and
# reputation is off, so a closed form gives the share of wrong results that is accepted.
version: 1
description: Wrong results accepted by samplication, for 2 to 5 replicas and 10 to 90% colluders
peers: 501
network:
  topology: {model: flat, delay: 20ms}
hosts:
  tiers: [1]
experiment:
  kind: c3p
  application: montecarlo
  gridlets: 10000
  fragments: 8
  work: 8s
  verification: samplication   # samplication | majority | none
  replicas: 3
  samples: 1
  colluders: 40%
  forged: 50%
  selection: uniform
  providers: 500
  pipeline: 1
  upkeep: 1h
sweep:
  seeds: 1
  vary:
    experiment.colluders: [10%, 30%, 50%, 70%, 90%]
    experiment.replicas: [2, 3, 4, 5]
