version: 1
description: "Attenuated Bloom filters against flooding, a random walk and an expanding ring"
seed: 1
peers: 100
duration: 5min
joins: at-start
warmup: 0s
engine:
  clock: virtual
  speed: 1
  dispatch: auto
  shards: auto
network:
  topology:
    model: waxman
    routers: 500
    plane_km: 1000
    links_per_router: 2
    bandwidth: {uniform: [10Mbps, 1Gbps]}
    alpha: 0.15
    beta: 0.2
  delay_scale: 1
  min_delay: 1ms
  access_delay: auto
  uplink: 5Mbps
  downlink: 25Mbps
  jitter: 0s
  background: none
  background_unit: 1kB
  core_bandwidth: false
  loss: 0%
hosts:
  model: volunteers
  reference: auto
  classes: 8
  bandwidth: false
churn:
  model: none
faults: []
experiment:
  kind: search
  method: bloom
  hops: auto
  queries: 1000
  mix: [ray-tracing, transcoding, monte-carlo]
  classes:
    - {name: ray-tracing, gflops: 2, cores: 2, memory: 2GiB, software: ["povray:version:3.7"]}
    - {name: transcoding, gflops: 2, disk: 50GB, software: ["ffmpeg:version:2.3"]}
    - {name: monte-carlo, gflops: 2.7, cores: 4, software: ["gsl:version:1.14", "random:service:streams"]}
  able: 1%
  unsatisfiable: 2%
  installed: 8
  depth: 3
  bits: 2048
  hashes: 5
  width: 2
  scales:
    gflops:
      minimum: 0
      maximum: 4
      quantum: 0.2
    cores:
      minimum: 0
      maximum: 8
      quantum: 1
    memory:
      minimum: 0B
      maximum: 8GiB
      quantum: 1GiB
    disk:
      minimum: 0B
      maximum: 200GB
      quantum: 25GB
  degree: 4
  upkeep: 1min
  timeout: auto
  verify: false
