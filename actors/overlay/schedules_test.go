package overlay_test

import (
	"cmp"
	"flag"
	"slices"
	"testing"
	"time"

	"idlewild/actors"
	"idlewild/actors/engine"
	"idlewild/actors/overlay"
	"idlewild/actors/peertest"
	"idlewild/network/link"
	"idlewild/workloads/churn"
	"idlewild/workloads/random"
	"idlewild/workloads/units"
)

var (
	schedules     = flag.Int("schedules", 4, "number of random fault schedules for each overlay")
	firstSchedule = flag.Int("first-schedule", 0, "seed of the first one")
)

// stormy is how long faults go on.
const stormy = 30 * upkeep

// storm draws faults into a world.
type storm struct {
	*peertest.World
	stream *random.Stream
	// away has the peers that are gone at present.
	away []bool
}

func newStorm(t *testing.T, seed random.Seed) *storm {
	stream := seed.Stream("storm")
	config := peertest.Config{Peers: 2 + stream.IntN([]int{10, 40, 120}[stream.IntN(3)]), Seed: seed, Network: uneven()}
	config.Joins = churn.JoinOver([]time.Duration{0, time.Millisecond, upkeep}[stream.IntN(3)])
	s := &storm{World: peertest.New(t, config), stream: stream, away: make([]bool, config.Peers)}
	for at := upkeep; at < stormy; at += 1 + random.Below(stream, []time.Duration{time.Second, stormy / 3}[stream.IntN(2)]) {
		s.strike(at, min(at+random.Below(stream, stormy/2), stormy))
	}
	slices.SortStableFunc(s.Stalls, func(a, b engine.Stall) int { return cmp.Compare(a.From, b.From) })
	return s
}

func (s *storm) strike(at, until time.Duration) {
	share := s.stream.Float64() / 2
	switch s.stream.IntN(8) {
	case 0:
		s.toggle(at, share, churn.Crash)
	case 1:
		s.toggle(at, share, churn.Leave)
	case 2, 3:
		s.toggle(at, 2*share, churn.Join)
	case 4:
		sides := make([]uint8, len(s.away))
		for peer := range sides {
			if s.stream.Chance(share) {
				sides[peer] = 1 + uint8(s.stream.IntN(2))
			}
		}
		s.Network.Disturb(&link.Spell{From: at, Until: until, Sides: sides, OneWay: s.stream.Chance(0.5)})
	case 5:
		s.Network.Disturb(&link.Spell{From: at, Until: until, Loss: units.Share(share)})
	case 6:
		s.Network.Disturb(&link.Spell{From: at, Until: until, Delay: random.Below(s.stream, 2*s.Network.Timeout())})
	default:
		for peer := range uint32(len(s.away)) {
			stalled := slices.ContainsFunc(s.Stalls, func(old engine.Stall) bool { return old.Peer == peer && old.Until >= at })
			if s.stream.Chance(share) && !stalled {
				s.Stalls = append(s.Stalls, engine.Stall{Peer: peer, From: at, Until: until})
			}
		}
	}
}

// toggle spares peer 0, so that somebody is left.
func (s *storm) toggle(at time.Duration, share float64, change churn.Change) {
	for peer := 1; peer < len(s.away); peer++ {
		if s.away[peer] == (change == churn.Join) && s.stream.Chance(share) {
			s.away[peer] = !s.away[peer]
			s.Schedule(at, uint32(peer), change)
		}
	}
}

// connected reports whether bootstrap contacts link all survivors, so that they must find each other.
func (s *storm) connected() bool {
	live, roll := map[actors.Addr]bool{}, overlay.NewRoll(s.Timeline, s.Seed)
	for _, e := range s.Timeline.Events {
		live[actors.NewAddr(e.Peer, e.Incarnation)] = e.Change == churn.Join
	}
	reached := map[actors.Addr]bool{actors.NewAddr(0, 1): true}
	for count := 0; count < len(reached); {
		count = len(reached)
		for addr := range live {
			for _, contact := range roll.Contacts(addr) {
				if live[addr] && live[contact] && reached[addr] != reached[contact] {
					reached[addr], reached[contact] = true, true
				}
			}
		}
	}
	for addr, lives := range live {
		if lives && !reached[addr] {
			return false
		}
	}
	return true
}

func TestRandomFaultsHeal(t *testing.T) {
	onEach(t, func(t *testing.T, v variant) {
		excused := 0
		for i := range *schedules {
			s := newStorm(t, random.Seed(*firstSchedule+i))
			seen := v.survey(s.World, stormy+healing)
			switch err := seen.Converged(); {
			case err == nil && len(seen.Outsiders) == 0:
			case s.connected():
				t.Errorf("schedule %d, %d peers: %v; never joined: %v", s.Seed, len(s.away), err, seen.Outsiders)
			default:
				excused++
				t.Logf("schedule %d, %d peers, not all linked by contacts: %v", s.Seed, len(s.away), err)
			}
		}
		if excused > *schedules/20 {
			t.Errorf("%d of %d schedules left peers alone", excused, *schedules)
		}
	})
}
