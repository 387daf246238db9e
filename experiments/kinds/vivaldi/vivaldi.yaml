# Peers probe each other and move their coordinates, two dimensions and a height, until distances
# predict round trips. At the end every pair's prediction is compared with the network's delay.
# To use measured round trips: --set network.topology.file=MATRIX
version: 1
description: How well Vivaldi coordinates predict round trips
peers: 490
duration: 1h
engine:
  clock: virtual
network:
  topology: {model: waxman, routers: 500, plane_km: 10000}
experiment:
  kind: vivaldi
  neighbours: 32            # probed in turn
  near: 50%                 # of them are the nearest met so far; the others keep changing
  period: auto              # between a peer's probes: a thousandth of the run, less under churn
