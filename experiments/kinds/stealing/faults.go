package stealing

import (
	"fmt"
	"time"

	"idlewild/actors"
	"idlewild/actors/stealing"
	"idlewild/experiments/kind"
	"idlewild/workloads/churn"
	"idlewild/workloads/span"
	"idlewild/workloads/units"
)

// stress makes a job of three tasks a peer, in times that fit the network's. The run must finish,
// which the owner could see to alone within the duration.
func stress(world *kind.World) kind.Stress {
	const peers, timeoutsPerTask, tasksPerPeer, roundsPerTask, unrestTasks = 48, 100, 3, 5, 6
	task := max(world.Timing(nil, nil).Silence(timeoutsPerTask).Round(time.Second), time.Second)
	times := func(n float64) string { return units.Format(units.Seconds(n * task.Seconds())) }
	return kind.Stress{Peers: peers, Unrest: unrestTasks * task, Settings: fmt.Sprintf(`
duration: %s
experiment:
  work_per_peer: %s
  tasks_per_peer: %d
  upkeep: %s
  timeout: auto
  timestamp: auto
  steal_cost: auto
  min_steal: auto
  steal_retry: auto
`, times(10*peers*tasksPerPeer), times(tasksPerPeer), tasksPerPeer, times(1.0/roundsPerTask))}
}

// usefulness is the health of a run: the share of the live capacity that computes work for the
// first time. Work counts for the time in which it was computed, once it has been reported.
type usefulness struct {
	world  *kind.World
	done   span.Set
	useful *kind.Tally
	// pending is the part of the timeline that read has not reached, and capacity that of the peers
	// who are there before it.
	pending  []churn.Event
	capacity float64
}

func trackUsefulness(world *kind.World, trial *kind.Trial) *kind.Trial {
	u := &usefulness{world: world, useful: world.NewTally(), pending: world.Timeline.Events}
	trial.Protocol = append(trial.Protocol, actors.OnRecord(u.computed))
	trial.Gauges = append(trial.Gauges, kind.Gauge{Name: "useful_share", Read: u.read})
	return trial
}

func (u *usefulness) computed(at time.Duration, from actors.Addr, record stealing.Computed) {
	before := u.done.Size()
	u.done.Add(record.Span)
	fresh := u.done.Size() - before
	u.useful.Spread(at-u.world.Hosts.Of(int(from.Peer())).Capacity.Time(fresh), at, fresh.Seconds())
}

func (u *usefulness) read(in kind.Interval) (part, whole float64) {
	whole = u.capacity * (in.To - in.From).Seconds()
	for ; len(u.pending) > 0 && u.pending[0].At < in.To; u.pending = u.pending[1:] {
		e := u.pending[0]
		step := float64(u.world.Hosts.Of(int(e.Peer)).Capacity)
		if e.Change != churn.Join {
			step = -step
		}
		u.capacity += step
		whole += step * (in.To - e.At).Seconds()
	}
	return u.useful.In(in), whole
}
