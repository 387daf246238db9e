package runner

import (
	"strings"
	"testing"
	"time"

	"idlewild/actors/engine"
)

func TestLastingLagIsWarnedOfOnce(t *testing.T) {
	const step = 200 * time.Millisecond
	w := lagWatch{config: engine.Config{Speed: 1000}}
	for i := range time.Duration(20) {
		// The run catches up between its pauses.
		if warning := w.observe(engine.Progress{Elapsed: i * step, Behind: i % 4 * step}); warning != "" {
			t.Fatalf("report %d: %s", i, warning)
		}
	}
	w.observe(engine.Progress{})
	var warnings string
	for i := range time.Duration(20) {
		warnings += w.observe(engine.Progress{Elapsed: i * step, Now: 500 * i * step, Behind: i * step / 2})
	}
	if strings.Count(warnings, "falling behind") != 1 || !strings.HasSuffix(warnings, "use --speed 350 or --dispatch sharded") {
		t.Errorf("got %q", warnings)
	}
}
