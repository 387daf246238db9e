package churn

import (
	"time"

	"idlewild/workloads/dist"
	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

// The values of Config.Model.
const (
	None     = "none"
	Fraction = "fraction"
)

// The values of Config.When.
const (
	Spread    = "spread"
	AfterJoin = "after-join"
)

// Config is the "churn" section of a scenario.
type Config struct {
	Model      string                 `key:"model" oneof:"none,fraction" doc:"How peers go: none of them, or a fraction of them for good."`
	Share      units.Share            `key:"share" model:"fraction" doc:"Share of the peers that go. Owners of work never do, and are not counted."`
	CrashShare units.Share            `key:"crash_share" model:"fraction" doc:"Share of those who go that crash. The others say goodbye."`
	When       string                 `key:"when" model:"fraction" oneof:"spread,after-join" doc:"When a peer goes: at any time between its join and the end of the run, or a stay after its join."`
	Stay       dist.Of[time.Duration] `key:"stay" model:"fraction" doc:"Time from a peer's join until it goes. It applies to after-join only."`
}

// DefaultConfig returns no churn. The fraction model's values follow Li and Guo.
func DefaultConfig() Config {
	return Config{
		Model: None, Share: 0.5, CrashShare: 0.5, When: Spread,
		Stay: dist.Uniform(20*time.Second, 40*time.Second),
	}
}

// Validate implements setting.Validator.
func (c Config) Validate() error {
	const shareRemedy = "write a share from 0% to 100%"
	isShare := func(s units.Share) bool { return s >= 0 && s <= 1 }
	switch {
	case c.Model == None:
		return nil
	case c.Model != Fraction:
		return setting.Errorf("model", "write none or fraction", "%q is no model of churn", c.Model)
	case !isShare(c.Share):
		return setting.Errorf("share", shareRemedy, "%v is no share", c.Share)
	case !isShare(c.CrashShare):
		return setting.Errorf("crash_share", shareRemedy, "%v is no share", c.CrashShare)
	case c.When != Spread && c.When != AfterJoin:
		return setting.Errorf("when", "write spread or after-join", "%q is no time to go", c.When)
	case c.When == AfterJoin && c.Stay.Mean() <= 0:
		return setting.Errorf("stay", "write a time above 0s", "peers would go as they join")
	}
	return nil
}
