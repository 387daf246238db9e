package churn

import (
	"math/bits"
	"time"

	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

// Joins says when peers first arrive. Its zero value has all of them there at the start.
type Joins struct {
	// At most one of these is positive.
	every, over time.Duration
}

// JoinEvery lets one peer join after each gap.
func JoinEvery(gap time.Duration) Joins { return Joins{every: gap} }

// JoinOver lets peers join at equal gaps, the last of them one gap before period has passed.
func JoinOver(period time.Duration) Joins { return Joins{over: period} }

const atStart = "at-start"

// MarshalSetting implements setting.Custom.
func (j Joins) MarshalSetting() setting.Value {
	switch {
	case j.every > 0:
		return setting.Mapping("every", setting.Value{Text: units.Format(j.every)})
	case j.over > 0:
		return setting.Mapping("over", setting.Value{Text: units.Format(j.over)})
	default:
		return setting.Value{Text: atStart}
	}
}

// UnmarshalSetting implements setting.Custom. A time of 0s is at-start.
func (j *Joins) UnmarshalSetting(v setting.Value) error {
	const forms = "write at-start, {every: 20s} or {over: 10m}"
	switch {
	case v.IsText() && v.Text == atStart:
		*j = Joins{}
		return nil
	case v.IsText():
		return setting.Errorf("", forms, "%q is no way to join", v.Text)
	case len(v.Fields) != 1 || !v.Fields[0].Value.IsText():
		return setting.Errorf("", forms, "it takes one key with one time")
	}
	key := v.Fields[0].Key
	build, ok := map[string]func(time.Duration) Joins{"every": JoinEvery, "over": JoinOver}[key]
	if !ok {
		return setting.Errorf(key, forms, "unknown key")
	}
	d, err := units.Parse[time.Duration](v.Fields[0].Value.Text)
	if err != nil {
		return setting.Under(key, err)
	}
	*j = build(d)
	return nil
}

// events returns each peer's first join, indexed by peer and so ordered by time.
// The first founders of them are at time 0.
func (j Joins) events(peers, founders int) ([]Event, error) {
	late := peers - founders
	if j.every > 0 && time.Duration(late) > units.Forever/j.every {
		return nil, setting.Errorf("joins", "shorten the gap, or use {over: TIME}",
			"%d peers take more than 100 years to join at one every %s", peers, units.Format(j.every))
	}
	events := make([]Event, peers)
	for peer := range events {
		events[peer] = Event{Peer: uint32(peer), Incarnation: 1, Change: Join}
		if turn := peer - founders + 1; turn > 0 {
			high, low := bits.Mul64(uint64(j.over), uint64(turn))
			part, _ := bits.Div64(high, low, uint64(late+1))
			events[peer].At = time.Duration(turn)*j.every + time.Duration(part)
		}
	}
	return events, nil
}
