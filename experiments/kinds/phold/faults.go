package phold

import "idlewild/experiments/kind"

func stress(*kind.World) kind.Stress { return kind.Stress{Peers: 100, Settings: "duration: 2s"} }

// pace does not recover from a fault that loses messages, because nothing replaces them.
var pace = kind.Gauge{Name: "messages_per_peer_s", Read: func(in kind.Interval) (part, whole float64) {
	return float64(in.Counters["messages"]), float64(in.LivePeers) * (in.To - in.From).Seconds()
}}
