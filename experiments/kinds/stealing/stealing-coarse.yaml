# With three tasks for each volunteer, equity waits long for the last task on a slow host.
# This is where stealing pays.
version: 1
description: Equity against work stealing with only three tasks for each volunteer
peers: 1000
joins: {every: 20s}
network:
  topology: {model: flat, delay: 8s}    # a lookup then takes about the paper's 4 log2(1,000) seconds
churn:
  model: fraction
  share: 50%
  crash_share: 50%          # of those who go
  when: after-join
experiment:
  kind: stealing
  strategy: equity
  work_per_peer: 48000s
  tasks_per_peer: 3
  timestamp: 8000s
  steal_cost: 30s
  min_steal: 4000s
  upkeep: 5000s
sweep:
  vary:
    experiment.strategy: [equity, v1, adaptive]
