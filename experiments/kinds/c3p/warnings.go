package c3p

import (
	"bytes"
	"fmt"
	"math"

	"idlewild/actors/c3p"
	"idlewild/experiments/kind"
	"idlewild/workloads/gridlet"
	"idlewild/workloads/units"
)

func (s *settings) warnings(world *kind.World) (found []string) {
	if s.Verification != string(c3p.None) && s.Replicas > min(world.Peers-1, s.Providers) {
		found = append(found, fmt.Sprintf("%d replicas need as many providers; lower experiment.replicas, or raise peers and experiment.providers", s.Replicas))
	}
	if s.Application == "file" && s.Verification == string(c3p.Samplication) {
		found = append(found, "a sample of a file's gridlet is all of it, so the consumer repeats the whole job; set experiment.verification to majority or none")
	}
	if each := units.Capacity(1).Time(s.Work); world.MedianSession > 0 && each > world.MedianSession {
		found = append(found, fmt.Sprintf("a gridlet (%s) is longer than the median session (%s); use more and shorter gridlets",
			units.Approx(each), units.Approx(world.MedianSession)))
	}
	if s.Consumers == everyone && s.Jobs != 1 {
		found = append(found, "experiment.jobs does nothing with consumers: all, where each peer has one job after another")
	}
	return found
}

func (s *settings) cheatWarnings(platform *c3p.Platform) (found []string) {
	const noticeable = 0.005
	used := float64(platform.Cheating.ForgedOf(s.Fragments)) / float64(s.Fragments)
	if s.Colluders+s.Forgers > 0 && s.Application != "file" && math.Abs(used-float64(s.Forged)) > noticeable {
		found = append(found, fmt.Sprintf("cheaters forge whole fragments, so %.3g%% of a result and not %.3g%%; raise experiment.fragments",
			100*used, 100*float64(s.Forged)))
	}
	if s.Faulty > 0 && s.Incentives && s.Consumers != everyone {
		found = append(found, "faulty peers slander, make pacts and take new identities only in jobs of their own; "+
			"set experiment.consumers to all to test incentives against those")
	}
	return found
}

// copyWarnings tries out a descriptor: parts that are only copied should merge into the input.
func (s *settings) copyWarnings(app gridlet.Application) []string {
	if s.Application != "file" || len(s.Program) > 0 || s.OutputFormat != "" || s.OutputDescriptor != "" {
		return nil
	}
	input, readErr := gridlet.ReadFile(string(s.Input))
	merged, mergeErr := app.Local(0)
	if readErr != nil || mergeErr != nil || bytes.Equal(input, merged) {
		return nil
	}
	return []string{fmt.Sprintf("the copied parts merge into %d bytes that differ from the input's %d; see that the format loses and repeats nothing",
		len(merged), len(input))}
}
