# The whole platform among honest peers who come and go. The second job is the same as the first, so
# the result store has it. The merged image is output.ppm in the result folder.
version: 1
description: An image rendered on C3P under churn, with samplication, accounts and the result store
peers: 200
churn:
  model: sessions
  up: {exponential: 30m}
  down: {exponential: 2m}
experiment:
  kind: c3p
  application: render       # render | montecarlo | file
  gridlets: 64
  fragments: 8              # rows in a gridlet
  width: 640
  work: 60s                 # of one gridlet
  jobs: 2
  repeat: 100%
  verification: samplication   # samplication | majority | none
  replicas: 2
  colluders: 0%
  incentives: true
  economy: {budget: 2000}   # the consumer earns nothing, since nobody else has jobs
  store: true
  upkeep: 30s
