Creator "a tool"
graph [
  label "Three towns [and a junction] # not a comment"
  node [
    id 7
    label "West"
    Longitude -9.0
    Latitude 0.0
    graphics [ x 1.5 y 2.5 ]
  ]
  node [
    id 3
    label "West"
    Longitude 9.0
    Latitude 0.0
  ]
  node [
    id 4
    label "None"
    hyperedge 1
  ]
  edge [
    source 7
    target 4
    id "e1"
    LinkSpeedRaw 1000000000.0
  ]
  edge [
    source 7
    target 4
    LinkSpeedRaw 2500000000.0
  ]
  edge [
    source 4
    target 3
  ]
  edge [
    source 3
    target 3
  ]
]
