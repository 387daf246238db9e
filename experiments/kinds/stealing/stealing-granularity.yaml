# The same job in fewer and fewer tasks. Equity loses about one task's time on the slowest host, so
# stealing starts to pay where that is no longer small beside the whole run.
version: 1
description: Where stealing starts to pay, from 100 tasks for each volunteer down to 2
peers: 300
joins: {every: 20s}
network:
  topology: {model: flat, delay: 8s}
experiment:
  kind: stealing
  work_per_peer: 160000s
  tasks_per_peer: 10
  timestamp: 8000s
  steal_cost: 30s
  min_steal: 4000s
  upkeep: 20000s
sweep:
  vary:
    experiment.tasks_per_peer: [2, 5, 10, 20, 40, 100]
    experiment.strategy: [equity, v1, adaptive]
