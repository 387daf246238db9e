# The paper's Table 2: the sizes of the classes (fc1_hosts to fc4_hosts) and of the groups under each
# pair of bounds. Tasks go to random hosts, so that every group's failure rate is measured.
version: 1
description: How the bounds of F and C divide the volunteers
peers: 1000
duration: 4d
warmup: 2d
network:
  topology: {model: flat, delay: 70ms}
hosts: {model: volunteers}
churn:
  model: sessions
  preset: skype
experiment:
  kind: reliability
  policy: random
  tasks: 400
  upkeep: 2h
sweep:
  vary:
    experiment.bounds.f: [0.9, 0.7, 0.6, 0.5, 0.4]
    experiment.bounds.c: [0.2, 0.15]
  seeds: 3
