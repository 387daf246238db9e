package stealing

import "idlewild/actors"

// halver is V1's thief and victim.
type halver struct{ *Volunteer }

// steal asks for half of the first task on its way that can be divided.
type steal struct{ Walk walk }

func (h *halver) Seek() {
	h.discardedOr(func() {
		h.startWalk(func(to actors.Addr, w walk) { actors.Send(h.env, to, steal{w}) })
	})
}

func (h *halver) onSteal(_ actors.Addr, request steal) {
	if h.isAsked(&request.Walk) && h.Divisible() {
		request.Walk.Thief.Reply(h.env, loot{Task: h.Yield(h.Left().Size() / 2)})
	} else if next, ok := h.onward(request.Walk); ok {
		actors.Send(h.env, next, request)
	} else {
		request.Walk.Thief.Reply(h.env, loot{})
	}
}
