package stealing

import (
	"fmt"
	"time"

	"idlewild/actors"
	"idlewild/actors/stealing"
	"idlewild/experiments/kind"
	"idlewild/workloads/churn"
)

// use is one of the things that capacity goes to.
type use int

const (
	useful use = iota
	wasted
	lookups
	transfers
	pauses
	idling
	uses
)

var (
	useNames  = [uses]string{"useful", "wasted", "lookups", "transfers", "steal_pauses", "idle"}
	useLabels = [uses]string{"useful work", "wasted work", "lookups", "transfers", "steal pauses", "idling"}
	// All computing is wasted until the owner accepts it.
	useOf = [...]use{stealing.Idling: idling, stealing.LookingUp: lookups, stealing.Transferring: transfers, stealing.Computing: wasted}
)

// shownTiers is how many tiers the report can show. The results have all.
const shownTiers = 16

func tierPrefix(tier int) string { return fmt.Sprintf("tier_%d_", tier+1) }

func capacitySplits() []kind.Split {
	split := func(label, prefix string) kind.Split {
		s := kind.Split{Label: label}
		for u := range uses {
			s.Parts = append(s.Parts, kind.Metric{Name: prefix + useNames[u], Label: useLabels[u], Unit: kind.Share})
		}
		return s
	}
	splits := []kind.Split{split("The volunteers' capacity", "capacity_")}
	for tier := range shownTiers {
		splits = append(splits, split(fmt.Sprintf("The capacity of tier %d", tier+1), tierPrefix(tier)))
	}
	return splits
}

// account divides the volunteers' capacity, in seconds on a host of capacity 1, by what it went to.
type account struct {
	world *kind.World
	// pending is the part of the timeline that the records have not reached.
	pending []churn.Event
	// latest is the time of the last record, which may be a message's delay after the finish.
	latest time.Duration
	peers  []occupation
	byTier [][uses]float64
}

// occupation is what a peer has been doing since a time, after a pause until resumes.
type occupation struct {
	live           bool
	activity       stealing.Activity
	since, resumes time.Duration
}

func newAccount(world *kind.World) *account {
	return &account{
		world: world, pending: world.Timeline.Events,
		peers: make([]occupation, world.Peers), byTier: make([][uses]float64, len(world.Hosts.Tiers)),
	}
}

// follow applies the joins and departures up to now. A crash has no record of its own.
func (a *account) follow(now time.Duration) {
	for ; len(a.pending) > 0 && a.pending[0].At <= now; a.pending = a.pending[1:] {
		e := a.pending[0]
		a.book(e.Peer, e.At)
		a.peers[e.Peer] = occupation{live: e.Change == churn.Join, since: e.At}
	}
}

func (a *account) book(peer uint32, until time.Duration) {
	o := &a.peers[peer]
	if !o.live {
		return
	}
	host, resumed := a.world.Hosts.Of(int(peer)), min(max(o.resumes, o.since), until)
	a.byTier[host.Tier][pauses] += float64(host.Capacity) * (resumed - o.since).Seconds()
	a.byTier[host.Tier][useOf[o.activity]] += float64(host.Capacity) * (until - resumed).Seconds()
	o.since = until
}

func (a *account) doing(at time.Duration, from actors.Addr, record stealing.Doing) {
	a.latest = at
	a.follow(at)
	a.book(from.Peer(), at)
	o := &a.peers[from.Peer()]
	o.activity, o.resumes = record.Activity, at+record.Pause
}

func (a *account) accepted(_ time.Duration, _ actors.Addr, record stealing.Accepted) {
	tier := &a.byTier[a.world.Hosts.Of(int(record.By.Peer())).Tier]
	tier[useful] += record.Size().Seconds()
	tier[wasted] -= record.Size().Seconds()
}

func (a *account) judge(outcome *kind.Outcome) {
	end := max(outcome.End, a.latest)
	a.follow(end)
	for peer := range a.peers {
		a.book(uint32(peer), end)
	}
	var overall [uses]float64
	for tier, spent := range a.byTier {
		putShares(outcome, tierPrefix(tier), spent)
		for u := range uses {
			overall[u] += spent[u]
		}
	}
	putShares(outcome, "capacity_", overall)
}

func putShares(outcome *kind.Outcome, prefix string, spent [uses]float64) {
	var total float64
	for u := range uses {
		spent[u] = max(spent[u], 0) // Rounding can leave a trace below it.
		total += spent[u]
	}
	for u := range uses {
		if total > 0 {
			outcome.Metrics[prefix+useNames[u]] = spent[u] / total
		}
	}
}
