package cli

import (
	"slices"
	"strings"
	"testing"
	"time"

	"idlewild/actors/engine"
)

func TestProgressIsRewrittenInPlaceOnATerminal(t *testing.T) {
	var out strings.Builder
	c := &console{out: &out, size: func() (int, int) { return 9, 3 }}
	c.show(func() []string { return []string{"a very long line", "b", "no room"} })
	c.updated = time.Time{}
	c.progress("short")
	c.sayf("error: \x1b[2J")
	const want = "\x1b[?7la very l\nb\n\x1b[?7h" + "\r\x1b[2A\x1b[J\x1b[?7lshort\n\x1b[?7h" + "\r\x1b[1A\x1b[Jerror:  [2J\n"
	if out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestProgressIsAnOccasionalLineElsewhere(t *testing.T) {
	var out strings.Builder
	c := &console{out: &out}
	c.show(func() []string { return []string{"first  " + gauge(0.5, 0), "  more"} })
	c.updated = time.Now().Add(time.Hour)
	c.progress("too soon")
	if out.String() != "first 50%; more\n" {
		t.Errorf("got %q", out.String())
	}
}

func TestQuietKeepsOnlyTrouble(t *testing.T) {
	var out strings.Builder
	c := &console{out: &out, quiet: true, coloured: true}
	c.progress("going")
	c.announce(time.Hour)
	c.warn([]string{"odd"})
	if want := "\x1b[33mwarning:\x1b[0m odd\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestTheViewOfARun(t *testing.T) {
	view := runView{label: "mine"}
	for i := range time.Duration(11) {
		view.update(engine.Progress{
			Now: i * time.Minute, Elapsed: i * time.Second, LivePeers: 1200, Messages: int64(i * i * 100),
			Latency:  engine.Spread{P50: 20 * time.Millisecond, P99: time.Second},
			Lateness: engine.Spread{P50: time.Millisecond, P99: 3 * time.Millisecond},
		}, 40*time.Minute)
	}
	want := []string{
		"mine  █████░░░░░░░░░░░░░░░ 25%, about 30s left",
		"  10min emulated, 1,200 peers live, 1,900 messages/s",
		"  latency p50 20ms p99 1s, lateness p50 1ms p99 3ms",
	}
	if got := view.lines(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
