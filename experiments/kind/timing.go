package kind

import (
	"fmt"
	"time"

	"idlewild/actors/overlay"
	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

// Upkeep is the setting for the time between two rounds of repair: a time, or [UpkeepOff].
type Upkeep time.Duration

// UpkeepOff is written "off".
const UpkeepOff Upkeep = -1

// UnmarshalText implements encoding.TextUnmarshaler.
func (u *Upkeep) UnmarshalText(text []byte) error {
	if string(text) == "off" {
		*u = UpkeepOff
		return nil
	}
	period, err := units.Parse[time.Duration](string(text))
	if err != nil {
		return err
	}
	*u = Upkeep(period)
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (u Upkeep) MarshalText() ([]byte, error) {
	if u == UpkeepOff {
		return []byte("off"), nil
	}
	return []byte(units.Format(time.Duration(u))), nil
}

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

func (w *World) upkeepWarnings(timing overlay.Timing) []string {
	if timing.Frozen || w.MedianSession == 0 || timing.Upkeep <= w.MedianSession {
		return nil
	}
	return []string{fmt.Sprintf("the upkeep period (%s) is longer than the median session (%s); lower experiment.upkeep",
		units.Approx(timing.Upkeep), units.Approx(w.MedianSession))}
}
