# Table 1 of Esteves, Ferreira and Veiga. Every peer has one small job after another, and a tenth of
# them are free riders. The paper gives no times, no allowance and no rate of decay.
version: 1
description: What free riders get out of C3P, without and with currency and reputation
peers: 500
duration: 1h
network:
  topology: {model: flat, delay: 20ms}
hosts:
  tiers: [1]
experiment:
  kind: c3p
  application: montecarlo
  consumers: all
  gridlets: 1
  work: 60s
  pause: 60s
  replicas: 1
  faulty: 10%
  fakes: 10%
  slander: 10%
  pacts: 25%
  incentives: true
  economy:
    budget: 1
    max_price: 5
    period: 10m
    allowance: 1
    decay: 5%
  upkeep: 2m
sweep:
  metric: faulty_exchange_ratio
  vary:
    experiment.incentives: [false, true]
