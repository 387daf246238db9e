package churn

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"time"

	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

// fraction returns the departures of the fraction model. joins is indexed by peer.
// Under one seed, a greater share only adds to the peers that go.
func fraction(spec Spec, joins []Event) ([]Event, error) {
	order := rand.New(spec.Seed.Stream("churn/who")).Perm(spec.Peers - spec.Owners)
	departures := make([]Event, shareOf(spec.Churn.Share, len(order)))
	crashes := shareOf(spec.Churn.CrashShare, len(departures))
	for i := range departures {
		departures[i] = joins[spec.Owners+order[i]]
		departures[i].Change = Leave
		if i < crashes {
			departures[i].Change = Crash
		}
	}
	stays, err := staysOf(spec, joins, departures)
	if err != nil {
		return nil, err
	}
	for i, stay := range stays {
		departures[i].At += max(stay, 1)
	}
	return departures, nil
}

// shareOf rounds halves up, also where the float product falls just short of one.
func shareOf(share units.Share, n int) int {
	return int(math.Round(float64(share) * float64(n) * (1 + 1e-15)))
}

// staysOf returns the session length of each of going, whose times are still those of their joins.
func staysOf(spec Spec, joins, going []Event) ([]time.Duration, error) {
	stream := spec.Seed.Stream("churn/when")
	stays := make([]time.Duration, len(going))
	if spec.Churn.When == AfterJoin || len(going) == 0 {
		for i := range stays {
			stays[i] = spec.Churn.Stay.Draw(stream)
		}
		return stays, nil
	}
	if spec.Work <= 0 && spec.Duration <= 0 {
		return nil, setting.Errorf("churn.when", "set duration, or use after-join",
			"departures cannot be spread over a run that has no end")
	}
	parts := make([]part, len(joins))
	for _, e := range going {
		parts[e.Peer] = part(stream.Uint64() | 1)
	}
	end := spreadEnd(spec, joins, parts)
	for i, e := range going {
		span := end - e.At
		if span <= 0 {
			// A real run outlasts its fluid bound, so a peer that joins after it must go too.
			span = end
		}
		stays[i] = time.Duration(parts[e.Peer].of(uint64(span)))
	}
	return stays, nil
}

// part is how much a peer stays of the time from its join to the end, in units of 2^-64.
// It is 0 for a peer that never goes.
type part uint64

func (p part) of(n uint64) uint64 {
	high, _ := bits.Mul64(uint64(p), n)
	return high
}

// spreadEnd returns the duration or, if that is sooner, the end E for which departures spread up
// to E give the fluid bound E. A peer that stays the part u of its time until E computes as much
// by then as one with u times its capacity that never goes, so one pass finds that fixed point.
// All rounding makes E earlier, which keeps the departures before the bound.
func spreadEnd(spec Spec, joins []Event, parts []part) time.Duration {
	end := units.Forever
	if spec.Duration > 0 {
		end = spec.Duration
	}
	if spec.Work <= 0 {
		return end
	}
	bound, ok := finish(joins, spec.Work, func(e Event) int64 {
		speed := speedOf(spec.Hosts.Of(int(e.Peer)).Capacity)
		if p := parts[e.Peer]; p != 0 {
			return int64(p.of(uint64(speed))) + 1
		}
		return speed
	})
	if !ok {
		return end
	}
	return min(end, bound)
}
