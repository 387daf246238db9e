graph [
  directed 1
  node [ id 0 host_bandwidth_up "100 Mbit" host_bandwidth_down "1 Gibit" ]
  node [ id 1 host_bandwidth_up "8 Kibit" ]
  node [ id 2 ]
  edge [ source 0 target 0 latency "823 us" packet_loss 0.01 ]
  edge [ source 1 target 1 latency "50 ms" ]
  edge [ source 0 target 1 latency "10 ms" packet_loss 0.5 ]
  edge [ source 1 target 2 latency "20ms" packet_loss 0.2 ]
  edge [ source 0 target 2 latency "1 s" ]
  edge [ source 2 target 0 latency "5 milliseconds" ]
]
