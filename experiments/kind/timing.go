package kind

import (
	"time"

	"idlewild/actors/overlay"
	"idlewild/workloads/setting"
)

// Timing returns an overlay's times in this world. Those that are nil are derived: the timeout
// from the network's delays, and the upkeep period from the length of the run and of its sessions.
func (w *World) Timing(timeout, upkeep *time.Duration) overlay.Timing {
	const roundsPerRun, roundsPerSession, timeoutsPerRound = 50, 10, 10
	timing := overlay.Timing{Timeout: setting.Or(timeout, w.Network.Timeout()), Tries: w.Network.Tries()}
	period := w.Expected / roundsPerRun
	if w.MedianSession > 0 {
		period = min(period, w.MedianSession/roundsPerSession)
	}
	timing.Upkeep = setting.Or(upkeep, max(period, timing.Silence(timeoutsPerRound)))
	return timing
}
