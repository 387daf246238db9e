package cycloidgrid

import (
	"cmp"
	"slices"
	"time"

	"idlewild/actors"
)

func (p *peer) onSnapshot(caller actors.Caller[ack], s snapshot) {
	heeded := p.heeds(caller.Addr)
	caller.Reply(p.env, p.ack(heeded))
	if !heeded {
		return
	}
	if p.role != Replica || p.primary != caller.Addr {
		p.become(Replica, caller.Addr)
	}
	p.keeper, p.reporters, p.blacklist = cmp.Or(s.Keeper, p.keeper), s.Reporters, s.Blacklist
	if p.grid.Defence {
		p.audit(p.index.lacks(s.Records))
	}
	p.index.replace(s.Records)
	if p.lies {
		p.poisonIndex()
	}
	p.awaitSnapshot()
}

// heeds reports whether the peer takes a snapshot from sender. A replica changes its primary only
// for a fellow, which has then won an election.
func (p *peer) heeds(sender actors.Addr) bool {
	switch {
	case p.role == Primary:
		return false
	case sender == p.primary:
		return true
	}
	return !slices.Contains(p.blacklist, sender) && (p.role != Replica || p.seatOf(sender) > 0)
}

// awaitSnapshot allows half a period of delay, which leaves the other half for the election.
func (p *peer) awaitSnapshot() {
	primary := p.primary
	p.watch(p.grid.Refresh+p.grid.Refresh/2, func() { p.elect(primary, func() { p.enrol(primary) }) })
}

// elect calls won unless the other replica is there and has the higher cyclic index. A loser that
// does not hear from the winner enrols anew.
func (p *peer) elect(former actors.Addr, won func()) {
	fellows, tenure := p.fellows(), p.tenure
	if len(fellows) == 0 {
		won()
		return
	}
	call(p, p.insist(indexMessages), fellows[0].Addr, electionStart{}, func(o objection, _ time.Duration, _ bool) {
		switch {
		case p.tenure != tenure:
		case o.Outranks:
			p.enrolAfter(p.grid.Refresh, former)
		default:
			won()
		}
	})
}

func (p *peer) onElection(caller actors.Caller[objection], _ electionStart) {
	own, other := p.seatOf(p.env.Self()), p.seatOf(caller.Addr)
	caller.Reply(p.env, objection{Outranks: own >= 0 && (other < 0 || own < other)})
}
