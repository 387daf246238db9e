# Each uplink is an M/D/1 queue. A message takes s = 10 ms on it, so at a load of r the mean
# uplink_wait is r s / (2 (1 - r)): 5 ms at 50 messages a second.
version: 1
description: Queueing delay under Poisson traffic, from 30% to 90% load
peers: 100
duration: 5min
warmup: 20s                 # the queues start empty
network:
  uplink: 1Mbps
  downlink: 10Mbps
  background: none          # medium, heavy, or a utilisation such as 30%
  jitter: 0ms
experiment:
  kind: traffic
  rate: 50/s                # of each peer
  size: 1250B               # on the link
sweep:
  vary:
    experiment.rate: [30/s, 50/s, 70/s, 90/s]
