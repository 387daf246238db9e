package kind_test

import (
	"testing"
	"time"

	"idlewild/experiments/kind"
	"idlewild/workloads/churn"
)

func TestARunEndsAtItsFirstLimit(t *testing.T) {
	for _, c := range []struct{ duration, until, want time.Duration }{{0, 0, 0}, {5, 0, 5}, {0, 7, 7}, {5, 7, 5}, {9, 7, 7}} {
		world := kind.World{Duration: c.duration, Timeline: &churn.Timeline{Until: c.until}}
		if got := world.End(); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
