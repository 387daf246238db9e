# Each peer starts one 40-byte message and passes on every message that it gets, to a random peer.
# A hop takes about 50 ms, so each peer handles about 20 messages an emulated second.
version: 1
description: The engine's speed, on the PHOLD benchmark
peers: 10000
duration: 10s
warmup: 200ms               # left out of the metrics and of messages_per_s
engine:
  clock: virtual            # wall runs it in real time and measures lateness
network:
  topology: {model: flat, delay: {uniform: [1ms, 100ms]}}
experiment:
  kind: phold
  in_flight: 1              # messages per peer
