# A small filter is cheap to send, and leads queries astray.
version: 1
description: How large should the filters be?
peers: 2000
duration: 5m
network:
  topology: {model: waxman, routers: 200}
hosts: {model: volunteers}
experiment:
  kind: search
  queries: 500
  upkeep: 1m
sweep:
  vary:
    experiment.bits: [128, 256, 512, 1024, 2048, 4096]
