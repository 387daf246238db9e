# Figure 15 of Esteves, Ferreira and Veiga: equal machines on a LAN. Peer 0 is the consumer, so 2 to 9
# peers are 1 to 8 providers. The paper gives no sizes or times for its jobs.
version: 1
description: Speedup of C3P's two kernels on 1 to 8 providers
peers: 9
network:
  topology: {model: flat, delay: 1ms}
  uplink: 100Mbps
  downlink: 100Mbps
hosts:
  tiers: [1]
experiment:
  kind: c3p
  gridlets: 64
  work: 10s
  width: 64
  verification: none
  upkeep: 30s
sweep:
  metric: speedup
  seeds: 1
  vary:
    experiment.application: [render, montecarlo]
    peers: [2, 3, 4, 5, 6, 7, 8, 9]
