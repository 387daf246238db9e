package engine

import (
	"math"
	"strconv"

	"idlewild/workloads/setting"
)

// Clock says how emulated time relates to real time.
type Clock string

// The wall clock waits for each event's time; the virtual clock does not.
const (
	Wall    Clock = "wall"
	Virtual Clock = "virtual"
)

// Dispatch says which goroutine runs a peer's handlers.
type Dispatch string

// AutoDispatch is Goroutine on the wall clock and Sharded on the virtual one.
const (
	AutoDispatch Dispatch = "auto"
	Goroutine    Dispatch = "goroutine"
	Sharded      Dispatch = "sharded"
)

// Shards is the number of groups that peers are divided into.
type Shards int

// AutoShards is one shard for each core, and fewer in a small run.
const AutoShards Shards = 0

const maxShards = 256

// UnmarshalText reads a number or "auto".
func (s *Shards) UnmarshalText(text []byte) error {
	if string(text) == "auto" {
		*s = AutoShards
		return nil
	}
	n, err := strconv.Atoi(string(text))
	if err != nil || n < 1 || n > maxShards {
		return setting.Errorf("", "write auto, or a number from 1 to "+strconv.Itoa(maxShards),
			"%q is not a number of shards", text)
	}
	*s = Shards(n)
	return nil
}

// MarshalText is the inverse of UnmarshalText.
func (s Shards) MarshalText() ([]byte, error) {
	if s == AutoShards {
		return []byte("auto"), nil
	}
	return []byte(strconv.Itoa(int(s))), nil
}

// Config says how a run is carried out. It never changes the result.
type Config struct {
	Clock    Clock    `key:"clock" oneof:"wall,virtual" doc:"Whether to wait for each event's time, or run at full speed."`
	Speed    float64  `key:"speed" doc:"Emulated seconds per real second, on the wall clock."`
	Dispatch Dispatch `key:"dispatch" oneof:"auto,goroutine,sharded" doc:"A goroutine for each busy peer, or one for each shard. auto is goroutine on the wall clock and sharded on the virtual one."`
	Shards   Shards   `key:"shards" doc:"Groups of peers that run side by side. auto is one for each core, and fewer in a small run."`
}

// DefaultConfig returns the settings of a scenario that has no engine section.
func DefaultConfig() Config {
	return Config{Clock: Virtual, Speed: 1, Dispatch: AutoDispatch, Shards: AutoShards}
}

// Validate implements setting.Validator.
func (c *Config) Validate() error {
	if !(c.Speed > 0) || math.IsInf(c.Speed, 0) {
		return setting.Errorf("speed", "give emulated seconds per real second, such as 1 or 1000",
			"%v is not a positive number", c.Speed)
	}
	return nil
}
