// Package topology generates and reads networks of routers, and gives the delays between them.
package topology

import (
	"context"
	"time"

	"idlewild/workloads/dist"
	"idlewild/workloads/random"
	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

const (
	modelWaxman = "waxman"
	modelFlat   = "flat"
)

// Config is the "network.topology" section of a scenario.
type Config struct {
	Model string       `key:"model" oneof:"waxman,flat" doc:"Where delays come from: a random graph of routers, or one distribution for all pairs of peers."`
	File  setting.Path `key:"file" doc:"A BRITE file to use in place of a model."`

	Routers        int     `key:"routers" model:"waxman" doc:"Number of routers."`
	PlaneKm        float64 `key:"plane_km" model:"waxman" doc:"Side of the square that the routers lie on, in km. Signals cover 300 km in 1 ms."`
	LinksPerRouter int     `key:"links_per_router" model:"waxman" doc:"Links that each router adds. The mean degree is twice this."`
	Alpha          float64 `key:"alpha" model:"waxman" doc:"Waxman's alpha. It scales the chance of every link alike, so with a fixed number of links it has no effect."`
	Beta           float64 `key:"beta" model:"waxman" doc:"Waxman's beta. The smaller it is, the more a router prefers near neighbours."`

	Delay dist.Of[time.Duration] `key:"delay" model:"flat" doc:"One-way delay between any two peers, drawn for each message."`
}

// DefaultConfig returns a Waxman graph with BRITE's default parameters.
func DefaultConfig() Config {
	return Config{
		Model: modelWaxman, Routers: 500, PlaneKm: 1000, LinksPerRouter: 2, Alpha: 0.15, Beta: 0.2,
		Delay: dist.Constant(50 * time.Millisecond),
	}
}

// Validate implements setting.Validator.
func (c Config) Validate() error {
	switch {
	case c.File != "", c.Model == modelFlat:
		return nil
	case c.Model != modelWaxman:
		return setting.Errorf("model", "write waxman or flat, or set file", "%q is no model of a topology", c.Model)
	case c.Routers > MaxRouters:
		return setting.Errorf("routers", "use fewer; any number of peers can share a router",
			"%d is above the limit of %d", c.Routers, MaxRouters)
	}
	for _, s := range []struct {
		key                string
		value, least, most float64
	}{
		{"routers", float64(c.Routers), 1, MaxRouters},
		{"plane_km", c.PlaneKm, 0.001, 1e6},
		{"links_per_router", float64(c.LinksPerRouter), 1, 20},
		{"alpha", c.Alpha, 1e-6, 1},
		{"beta", c.Beta, 0.01, 1000},
	} {
		if inRange := s.value >= s.least && s.value <= s.most; !inRange {
			return setting.Errorf(s.key, "write a number from "+units.Format(s.least)+" to "+units.Format(s.most),
				"%s is out of range", units.Format(s.value))
		}
	}
	return nil
}

// Build generates or reads the topology and computes its delays. A fault in the file is a
// *textfile.Error. If ctx ends first, the error is that of ctx.
func (c Config) Build(ctx context.Context, seed random.Seed) (paths Paths, warnings []string, err error) {
	if err := c.Validate(); err != nil {
		return nil, nil, err
	}
	var graph *Graph
	switch {
	case c.File != "":
		graph, warnings, err = ReadBRITE(ctx, string(c.File))
	case c.Model == modelFlat:
		return Flat(c.Delay), nil, nil
	default:
		if c.Alpha != DefaultConfig().Alpha {
			warnings = []string{"the topology's alpha has no effect, since links_per_router fixes the number of links"}
		}
		graph, err = waxman(ctx, c, seed.Stream("topology"))
	}
	if err != nil {
		return nil, nil, err
	}
	paths, err = shortestPaths(ctx, graph)
	return paths, warnings, err
}
