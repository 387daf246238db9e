package engine

import (
	"time"

	"go.uber.org/zap"

	"idlewild/actors"
	"idlewild/network/link"
	"idlewild/workloads/churn"
	"idlewild/workloads/hosts"
	"idlewild/workloads/random"
)

// Spec is everything that a run depends on.
type Spec struct {
	Config  Config
	Program actors.Program
	Seed    random.Seed
	// Network also gives the number of peers.
	Network  *link.Network
	Hosts    *hosts.Population
	Timeline *churn.Timeline
	// Duration stops the run: events due then or later do not happen. 0 means no limit.
	Duration time.Duration
	// Warmup is left out of counters and histograms.
	Warmup time.Duration
	// Expected is about how long the run lasts. It sets the distance between samples.
	Expected time.Duration
	// MaxBacklog is how many bytes pending messages and timers may take before the run fails as a
	// storm. 0 means 1 GiB, plus 4 KiB for each peer.
	MaxBacklog int64
	// Log takes the engine's and the peers' logs. It may be nil.
	Log *zap.Logger
	// OnProgress, if set, is called about five times a real second, while no peer runs.
	OnProgress func(Progress)
}

// Progress is a view of a run that is under way.
type Progress struct {
	Now time.Duration
	// Elapsed is the real time since the first event.
	Elapsed   time.Duration
	LivePeers int
	// Messages counts deliveries, warm-up included.
	Messages int64
	// Behind is the real time by which the run trails the wall clock.
	Behind time.Duration
}
