package cli

import (
	"strings"
	"testing"
	"time"
)

func TestProgressIsRewrittenInPlaceOnATerminal(t *testing.T) {
	var out strings.Builder
	c := &console{out: &out, columns: func() int { return 9 }}
	c.progress("a very long line")
	c.updated = time.Time{}
	c.progress("short")
	c.sayf("done\x1b[2J")
	if want := "\ra very l\rshort   \r        \rdone [2J\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestProgressIsAnOccasionalLineElsewhere(t *testing.T) {
	var out strings.Builder
	c := &console{out: &out}
	c.progress("first")
	c.updated = time.Now().Add(time.Hour)
	c.progress("too soon")
	if out.String() != "first\n" {
		t.Errorf("got %q", out.String())
	}
}
