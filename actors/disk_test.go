package actors_test

import (
	"maps"
	"testing"
	"time"

	"idlewild/actors"
	"idlewild/actors/peertest"
	"idlewild/workloads/churn"
)

func TestADiskOutlivesIncarnationsAndBelongsToOneHost(t *testing.T) {
	type (
		boots     int
		untouched int
		found     struct{ Boots, Untouched int }
	)
	world := peertest.New(t, peertest.Config{Peers: 2})
	for i, change := range []churn.Change{churn.Crash, churn.Join, churn.Leave, churn.Join} {
		world.Schedule(time.Duration(i+1)*time.Second, 1, change)
	}
	got := map[string]found{}
	world.Run(actors.Program{
		Protocol: actors.Protocol{actors.OnRecord(func(_ time.Duration, from actors.Addr, f found) { got[from.String()] = f })},
		NewPeer: func(env *actors.Env) actors.Peer {
			return peertest.Script(func() {
				*actors.Disk[boots](env)++
				actors.Emit(env, found{int(*actors.Disk[boots](env)), int(*actors.Disk[untouched](env))})
			})
		},
	}, time.Minute)
	if want := (map[string]found{"0.1": {1, 0}, "1.1": {1, 0}, "1.2": {2, 0}, "1.3": {3, 0}}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
