package c3p

import (
	"crypto/sha1"
	"encoding/binary"
	"time"

	"idlewild/actors/overlay"
	"idlewild/workloads/gridlet"
	"idlewild/workloads/units"
)

// Storage holds the rules of the result store.
type Storage struct {
	Lifetime time.Duration
	// Largest is the size above which a result is not stored.
	Largest units.Size
}

// lookupsAtOnce keeps the store's answers from queueing on the consumer's link until they time out.
const lookupsAtOnce = 4

type stored struct {
	Result gridlet.Result
	Until  time.Duration
}

// storeOp puts a result, or reads it if Put has none.
type storeOp struct {
	Now time.Duration
	Put stored
}

func (s *stored) apply(_ bool, op storeOp) (result gridlet.Result, changed bool) {
	if len(op.Put.Result) > 0 || len(s.Result) > 0 && s.Until <= op.Now {
		*s = op.Put
		return nil, true
	}
	return s.Result, false
}

// resultKey is the digest of a gridlet's description.
func (p *peer) resultKey(input []byte) overlay.ID {
	digest := sha1.Sum(input)
	release := uint64(p.Release.Family)<<16 | uint64(p.Release.Version)
	return overlay.ID(binary.BigEndian.Uint64(digest[:]) ^ release)
}

func sizeOf(result gridlet.Result) (size units.Size) {
	for _, fragment := range result {
		size += units.Size(len(fragment))
	}
	return size
}

func (p *peer) keep(input []byte, result gridlet.Result) {
	if p.Storage != nil && sizeOf(result) <= p.Storage.Largest {
		now := p.env.Now()
		p.results.Apply(p.resultKey(input), storeOp{now, stored{result, now + p.Storage.Lifetime}}, func(gridlet.Result, bool) {})
	}
}

// consultStore takes the next gridlet's result from the store, or queues the gridlet. Once the store
// has failed, the job does without it.
func (j *job) consultStore() {
	if j.over || len(j.unasked) == 0 {
		return
	}
	t := j.unasked[0]
	j.unasked = j.unasked[1:]
	j.results.Apply(j.resultKey(t.input), storeOp{Now: j.env.Now()}, func(result gridlet.Result, ok bool) {
		if j.over {
			return
		}
		if len(result) > 0 {
			j.accept(t, result, FromStore)
		} else {
			j.pending = append(j.pending, t)
		}
		if !ok {
			j.pending, j.unasked = append(j.pending, j.unasked...), nil
		}
		j.advance()
		j.consultStore()
	})
}
