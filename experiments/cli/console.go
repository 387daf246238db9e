package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"idlewild/actors/engine"
	"idlewild/experiments/internal/report"
	"idlewild/workloads/units"
)

const (
	redrawEvery    = 100 * time.Millisecond
	plainLineEvery = 5 * time.Second
	// longWait is the real time from which a run on the wall clock is announced.
	longWait = time.Minute
)

// console is stderr. On a terminal its last line shows progress and is rewritten in place.
type console struct {
	out io.Writer
	// columns returns the terminal's width. It is nil without a terminal.
	columns func() int

	mu      sync.Mutex
	updated time.Time
	// shown is the length of the progress line that is on the screen.
	shown int
}

func newConsole(out io.Writer) *console {
	c := &console{out: out, updated: time.Now()}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		c.columns = func() int {
			if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 1 {
				return width
			}
			return 80
		}
	}
	return c
}

// write has nowhere to report a failure to.
func (c *console) write(text string) { _, _ = io.WriteString(c.out, text) }

func (c *console) erase() {
	if c.shown > 0 {
		c.write("\r" + strings.Repeat(" ", c.shown) + "\r")
		c.shown = 0
	}
}

func (c *console) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
}

// sayf writes lines that stay. They may quote users' text.
func (c *console) sayf(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	for line := range strings.Lines(fmt.Sprintf(format, args...)) {
		c.write(strings.TrimRight(report.OneLine(line), " ") + "\n")
	}
}

func (c *console) warn(warnings []string) {
	for _, warning := range warnings {
		c.sayf("warning: %s", warning)
	}
}

// progress shows line, unless the last one is still fresh.
func (c *console) progress(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	age := time.Since(c.updated)
	if age < redrawEvery || c.columns == nil && age < plainLineEvery {
		return
	}
	c.updated, line = time.Now(), report.OneLine(line)
	if c.columns == nil {
		c.write(line + "\n")
		return
	}
	room := c.columns() - 1
	line = fmt.Sprintf("%-*.*s", min(c.shown, room), room, line)
	c.write("\r" + line)
	c.shown = len([]rune(line))
}

func (c *console) announce(realTime time.Duration) {
	if realTime >= longWait {
		c.sayf("On the wall clock this takes at least %s of real time. A higher --speed, or --clock virtual, gives the same result sooner.",
			units.Approx(realTime))
	}
}

func describeProgress(p engine.Progress, expected time.Duration) string {
	line := units.Approx(p.Now) + " emulated"
	if p.Now < expected {
		line = fmt.Sprintf("%s of about %s", units.Approx(p.Now), units.Approx(expected))
	}
	line += fmt.Sprintf(", %s peers live, %s messages", report.Number(float64(p.LivePeers)), report.Number(float64(p.Messages)))
	if p.Behind > engine.LatenessLimit {
		line += ", " + units.Approx(p.Behind) + " behind the wall clock"
	}
	return line
}
