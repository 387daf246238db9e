package actors_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"idlewild/actors"
	"idlewild/actors/peertest"
	"idlewild/workloads/churn"
)

const ms = time.Millisecond

type (
	hello struct{ Text string }
	ping  struct{}
	pong  struct{}
	line  struct{ Text string }
)

// diarist answers pings, and records what happens to it.
type diarist struct {
	env    *actors.Env
	script func(*diarist)
}

func (d *diarist) Start()                                    { d.script(d) }
func (d *diarist) Leave()                                    { d.write("leaves") }
func (d *diarist) write(text string)                         { actors.Emit(d.env, line{text}) }
func (d *diarist) onHello(_ actors.Addr, m hello)            { d.write(m.Text) }
func (d *diarist) onPing(caller actors.Caller[pong], _ ping) { caller.Reply(d.env, pong{}) }

func expectDiary(t *testing.T, world *peertest.World, script func(*diarist), want ...string) map[string]int64 {
	t.Helper()
	var got []string
	result := world.Run(actors.Program{
		Protocol: actors.Protocol{
			actors.OnMessage((*diarist).onHello), actors.OnRequest((*diarist).onPing),
			actors.OnRecord(func(at time.Duration, from actors.Addr, l line) {
				got = append(got, fmt.Sprintf("%v %v %s", at, from, l.Text))
			}),
		},
		NewPeer: func(env *actors.Env) actors.Peer { return &diarist{env, script} },
	}, 0)
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	return result.Counters
}

var first, second = actors.NewAddr(0, 1), actors.NewAddr(1, 1)

func TestTiesGoByClassThenSenderThenCounter(t *testing.T) {
	expectDiary(t, peertest.New(t, peertest.Config{Peers: 3}), func(d *diarist) {
		if d.env.Self() != first {
			actors.Send(d.env, first, hello{"a from " + d.env.Self().String()})
			actors.Send(d.env, first, hello{"b from " + d.env.Self().String()})
			return
		}
		d.env.After(10*ms, func() {
			d.env.After(0, func() { d.write("third timer") })
			actors.Send(d.env, first, hello{"to itself"})
		})
		d.env.After(10*ms, func() { d.write("second timer") })
	},
		"10ms 0.1 a from 1.1", "10ms 0.1 b from 1.1", "10ms 0.1 a from 2.1", "10ms 0.1 b from 2.1",
		"10ms 0.1 second timer", "10ms 0.1 third timer", "10ms 0.1 to itself")
}

func TestARequestIsAnsweredOrTimesOutButNeverBoth(t *testing.T) {
	expectDiary(t, peertest.New(t, peertest.Config{Peers: 2}), func(d *diarist) {
		if d.env.Self() != first {
			return
		}
		note := func(name string) func(pong, bool) {
			return func(_ pong, ok bool) { d.write(fmt.Sprint(name, " ", ok)) }
		}
		actors.Call(d.env, second, ping{}, 20*ms, note("in time"))
		actors.Call(d.env, second, ping{}, 19*ms, note("late"))
		actors.Retry(d.env, second, ping{}, 7*ms, 3, note("thrice late"))
		d.env.Cancel(actors.Call(d.env, second, ping{}, 30*ms, note("abandoned")))
	}, "19ms 0.1 late false", "20ms 0.1 in time true", "21ms 0.1 thrice late false")
}

func TestEachTryIsAnnouncedUntilOneIsAnswered(t *testing.T) {
	world := peertest.New(t, peertest.Config{Peers: 2})
	world.Schedule(2*ms, 1, churn.Crash)
	world.Schedule(35*ms, 1, churn.Join)
	expectDiary(t, world, func(d *diarist) {
		if d.env.Self() == first {
			actors.RetryWith(d.env, actors.NewAddr(1, 2), ping{}, 30*ms, 5, func(*actors.Env) { d.write("tries") },
				func(_ pong, ok bool) { d.write(fmt.Sprint(ok)) })
		}
	}, "0s 0.1 tries", "30ms 0.1 tries", "50ms 0.1 true")
}

func TestNothingOfAnIncarnationOutlivesIt(t *testing.T) {
	world := peertest.New(t, peertest.Config{Peers: 3})
	world.Schedule(2*ms, 1, churn.Crash)
	world.Schedule(4*ms, 1, churn.Join)
	world.Schedule(5*ms, 2, churn.Leave)
	counters := expectDiary(t, world, func(d *diarist) {
		d.env.After(8*ms, func() { d.write("timer") })
		if d.env.Self() == first {
			actors.Send(d.env, second, hello{"for the dead"})
			actors.Send(d.env, actors.NewAddr(1, 2), hello{"for the living"})
		}
	}, "5ms 2.1 leaves", "8ms 0.1 timer", "10ms 1.2 for the living", "12ms 1.2 timer")
	for name, want := range map[string]int64{"joins": 4, "leaves": 1, "crashes": 1, "messages": 1, "messages_undeliverable": 1} {
		if counters[name] != want {
			t.Errorf("%s is %d, want %d", name, counters[name], want)
		}
	}
}
