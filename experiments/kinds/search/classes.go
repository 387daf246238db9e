package search

import (
	"cmp"
	"slices"
	"strings"

	"idlewild/actors/search"
	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

const (
	gib        units.Size = 1 << 30
	mostRanges            = 1000
	mostAmount            = 1e15
)

// class is what one sort of gridlet needs of a host.
type class struct {
	Name     string     `key:"name" doc:"What mix calls it."`
	GFLOPS   float64    `key:"gflops" doc:"Least speed of one core."`
	Cores    int        `key:"cores" doc:"Least number of cores."`
	Memory   units.Size `key:"memory" doc:"Least memory."`
	Disk     units.Size `key:"disk" doc:"Least free disk space."`
	Software []string   `key:"software" doc:"Applications and services, each as name:type:value. They match exactly."`
}

// defaultClasses has the paper's three uses. It gives requirements only for transcoding.
func defaultClasses() []class {
	return []class{
		{Name: "ray-tracing", GFLOPS: 2, Cores: 2, Memory: 2 * gib, Software: []string{"povray:version:3.7"}},
		{Name: "transcoding", GFLOPS: 2, Disk: 50e9, Software: []string{"ffmpeg:version:2.3"}},
		{Name: "monte-carlo", GFLOPS: 2.7, Cores: 4, Software: []string{"gsl:version:1.14", "random:service:streams"}},
	}
}

func (c *class) Validate() error {
	if c.Name == "" {
		return setting.Errorf("name", "give one, for mix to use", "is missing")
	}
	for _, key := range c.Software {
		if parts := strings.Split(key, ":"); len(parts) != 3 || slices.Contains(parts, "") {
			return setting.Errorf("software", "write name:type:value, such as ffmpeg:version:2.3", "%q is no key", key)
		}
	}
	return cmp.Or(inRange("gflops", c.GFLOPS), inRange("cores", c.Cores))
}

func (c *class) needs() search.Profile {
	return search.Profile{Software: c.Software, Hardware: search.Hardware{
		search.CPU: whole(c.GFLOPS), search.Cores: whole(c.Cores), search.Memory: whole(c.Memory), search.Disk: whole(c.Disk),
	}}
}

// amount is a quantity of a resource. A float64 is in GFLOPS.
type amount interface{ float64 | int | units.Size }

// whole converts to the unit of the keys.
func whole[T amount](value T) int64 {
	if gflops, ok := any(value).(float64); ok {
		return search.MFLOPS(gflops)
	}
	return int64(value)
}

func inRange[T amount](key string, value T) error {
	if value < 0 || float64(value) > mostAmount {
		return setting.Errorf(key, "give a value from 0 to 1e15", "%v is out of range", float64(value))
	}
	return nil
}

type scale[T amount] struct {
	Minimum T `key:"minimum" doc:"Values up to this one have no key."`
	Maximum T `key:"maximum" doc:"Values above this one have its keys."`
	Quantum T `key:"quantum" doc:"Width of the range of values that share a key."`
}

func (s *scale[T]) Validate() error {
	if err := cmp.Or(inRange("minimum", s.Minimum), inRange("maximum", s.Maximum), inRange("quantum", s.Quantum)); err != nil {
		return err
	}
	switch keys := s.scale(); {
	case keys.Maximum <= keys.Minimum:
		return setting.Errorf("maximum", "raise it", "is not above the minimum")
	case keys.Quantum <= 0 || (keys.Maximum-keys.Minimum)/keys.Quantum > mostRanges:
		return setting.Errorf("quantum", "raise it", "is 0, or makes more than %d ranges", mostRanges)
	}
	return nil
}

func (s *scale[T]) scale() search.Scale {
	return search.Scale{Minimum: whole(s.Minimum), Maximum: whole(s.Maximum), Quantum: whole(s.Quantum)}
}

type scales struct {
	GFLOPS scale[float64]    `key:"gflops" doc:"Speed of one core."`
	Cores  scale[int]        `key:"cores" doc:"Number of cores."`
	Memory scale[units.Size] `key:"memory" doc:"Memory."`
	Disk   scale[units.Size] `key:"disk" doc:"Free disk space."`
}

func defaultScales() scales {
	return scales{
		GFLOPS: scale[float64]{0, 4, 0.2}, Cores: scale[int]{0, 8, 1},
		Memory: scale[units.Size]{0, 8 * gib, gib}, Disk: scale[units.Size]{0, 200e9, 25e9},
	}
}

func (s *scales) scales() search.Scales {
	return search.Scales{search.CPU: s.GFLOPS.scale(), search.Cores: s.Cores.scale(), search.Memory: s.Memory.scale(), search.Disk: s.Disk.scale()}
}
