package reliability

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"idlewild/actors"
	"idlewild/workloads/units"
)

// Policy is a way to choose among the hosts that have made an offer.
type Policy string

// The policies.
const (
	Random    Policy = "random"
	Groups    Policy = "groups"
	Predicted Policy = "predicted"
)

type candidate struct {
	host  actors.Addr
	offer offer
	class Class
	group Group
	score Score
}

// order sorts the best first. It shuffles before, as offers come soonest from the shortest walks.
func (p Policy) order(candidates []candidate, task units.Work, now time.Duration, dice *rand.Rand) {
	dice.Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		switch p {
		case Groups:
			return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(b.score.S(), a.score.S()))
		case Predicted:
			return cmp.Compare(a.offer.risk(task, now), b.offer.risk(task, now))
		default:
			return 0
		}
	})
}

// risk ranks hosts; it is no calibrated chance. It is the product of two shares, each taken as if
// the task's time on this host were added to the past: the task's share of the current session, and
// the share of all time in which the host was not seen to be up.
func (o offer) risk(task units.Work, now time.Duration) float64 {
	length := o.Capacity.Time(task).Seconds()
	down := now.Seconds() * float64(1-o.Factors.Availability)
	return length / (o.Uptime.Seconds() + length) * (down + length) / (now.Seconds() + length)
}
