# Volunteers come and go like Skype's super-nodes, and nobody says goodbye. Without checkpoints a
# crash costs equity one small task, and a thief all that it had stolen.
# To replay a real trace: --set churn.file=skype.avt --set churn.at_end=wrap
version: 1
description: The strategies under Skype-like sessions, with and without checkpoints
peers: 500
network:
  topology: {model: flat, delay: 70ms}
churn:
  model: sessions
  preset: skype
  crash_share: 100%
experiment:
  kind: stealing
  work_per_peer: 12h
  tasks_per_peer: 24        # half an hour on the fastest host, four on the slowest
  timestamp: 15min
  steal_cost: 30s
  upkeep: 30min
sweep:
  vary:
    experiment.checkpoint: [false, true]
    experiment.strategy: [equity, v1, adaptive]
