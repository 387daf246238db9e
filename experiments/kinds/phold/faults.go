package phold

import (
	"idlewild/experiments/kind"
	"idlewild/workloads/churn"
)

func stress(*kind.World) kind.Stress { return kind.Stress{Peers: 100, Settings: "duration: 2s"} }

// pace does not recover from a fault that loses messages, because nothing replaces them.
func pace(timeline *churn.Timeline) kind.Gauge {
	events, live := timeline.Events, 0.0
	return kind.Gauge{Name: "messages_per_peer_s", Read: func(in kind.Interval) (messages, peerSeconds float64) {
		peerSeconds = live * (in.To - in.From).Seconds()
		for ; len(events) > 0 && events[0].At < in.To; events = events[1:] {
			step := 1.0
			if events[0].Change != churn.Join {
				step = -1
			}
			live, peerSeconds = live+step, peerSeconds+step*(in.To-events[0].At).Seconds()
		}
		return float64(in.Counters["messages"]), peerSeconds
	}}
}
