package actors_test

import (
	"strings"
	"testing"
	"time"

	"idlewild/actors"
	"idlewild/actors/engine"
	"idlewild/actors/peertest"
)

type (
	memo   struct{ N int }
	reader struct{ sum int }
)

func (r *reader) add(_ actors.Addr, m memo)      { r.sum += m.N }
func (r *reader) subtract(_ actors.Addr, m memo) { r.sum -= m.N }

func TestSlipsThatWouldGoUnnoticedFailTheRun(t *testing.T) {
	sound := actors.Protocol{
		actors.OnMessage((*reader).add), actors.OnMessage((*reader).add), actors.OnRecord(func(time.Duration, actors.Addr, memo) {}),
	}
	for want, c := range map[string]struct {
		extra actors.Protocol
		start func(*actors.Env)
	}{
		"two handlers":   {actors.Protocol{actors.OnMessage((*reader).subtract)}, func(*actors.Env) {}},
		"emit the value": {start: func(env *actors.Env) { actors.Emit(env, &memo{}) }},
		"emit its":       {start: func(env *actors.Env) { actors.Emit[any](env, memo{}) }},
		"send it as its": {start: func(env *actors.Env) { actors.Send[any](env, env.Self(), memo{}) }},
		"attached already": {start: func(env *actors.Env) {
			actors.Attach(env, new(reader))
			actors.Attach(env, new(reader))
		}},
	} {
		program := actors.Program{
			Protocol: actors.Protocol{sound, c.extra},
			NewPeer:  func(env *actors.Env) actors.Peer { return peertest.Script(func() { c.start(env) }) },
		}
		result := engine.Run(t.Context(), peertest.New(t, peertest.Config{Peers: 1}).Spec(program, time.Second))
		if result.Failure == nil || !strings.Contains(result.Failure.Error(), want) {
			t.Errorf("got %v, want %q", result.Failure, want)
		}
	}
}
