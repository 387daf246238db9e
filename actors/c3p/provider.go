package c3p

import (
	"slices"

	"idlewild/actors"
	"idlewild/workloads/gridlet"
)

type heldOrder struct {
	deal     dealID
	consumer actors.Addr
}

// onOrder takes payment first. A faulty peer denies the order, or pretends to work on it.
func (p *peer) onOrder(from actors.Addr, m order) {
	if p.Conduct == Faulty && !p.env.Rand().Chance(float64(p.Cheating.Fakes)) {
		actors.Send(p.env, from, refusal{m.Deal, denied})
		return
	}
	held := heldOrder{m.Deal, from}
	p.held = append(p.held, held)
	if p.Economy == nil {
		p.execute(held, m.Input)
		return
	}
	p.book(m.Consumer, entry{Deal: deal{ID: m.Deal, Partner: p.identity, Valid: true}, Price: m.Price}, func(s statement, ok bool) {
		if s.Booked {
			p.execute(held, m.Input)
			return
		}
		why := unavailable
		if ok {
			why = unpaid
		}
		p.release(held)
		actors.Send(p.env, from, refusal{m.Deal, why})
	})
}

func (p *peer) execute(o heldOrder, input []byte) {
	work := gridlet.Cost(p.App, input)
	if p.Conduct == Faulty {
		work = 0
	}
	p.compute(work, func() {
		p.release(o)
		executions.Add(p.env, 1)
		actors.Emit(p.env, Served{})
		actors.SendBulk(p.env, o.consumer, delivery{o.deal, p.tamper(input, gridlet.Run(p.App, input)), p.advert()}, description)
	})
}

func (p *peer) release(o heldOrder) {
	p.held = slices.DeleteFunc(p.held, func(other heldOrder) bool { return other == o })
}

func (p *peer) onInquiry(caller actors.Caller[progress], m inquiry) {
	caller.Reply(p.env, progress{slices.Contains(p.held, heldOrder{m.Deal, caller.Addr})})
}
