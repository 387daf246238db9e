// Package span names parts of a job. Each unit of work has a number, so that it can be divided at
// will and still be accounted for exactly.
package span

import (
	"iter"

	"github.com/google/btree"

	"idlewild/workloads/units"
)

// Span is the units of work from From up to, but not including, To.
type Span struct{ From, To units.Work }

// Size is the amount of work.
func (s Span) Size() units.Work { return max(s.To-s.From, 0) }

// Empty reports whether s holds no work.
func (s Span) Empty() bool { return s.To <= s.From }

// Set is a set of units of work. Its zero value is empty.
type Set struct {
	// tree holds spans that neither overlap nor touch.
	tree *btree.BTreeG[Span]
	size units.Work
}

// NewSet returns the union of spans.
func NewSet(spans ...Span) *Set {
	set := new(Set)
	for _, s := range spans {
		set.Add(s)
	}
	return set
}

// Size is the amount of work in the set.
func (set *Set) Size() units.Work { return set.size }

// near yields, in order, the set's spans that overlap or touch s.
func (set *Set) near(s Span) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		if set.tree != nil {
			set.tree.AscendGreaterOrEqual(Span{To: s.From}, func(held Span) bool { return held.From <= s.To && yield(held) })
		}
	}
}

// Add adds s.
func (set *Set) Add(s Span) {
	if s.Empty() {
		return
	}
	if set.tree == nil {
		set.tree = btree.NewG(16, func(a, b Span) bool { return a.To < b.To })
	}
	absorbed := make([]Span, 0, 2)
	for held := range set.near(s) {
		absorbed = append(absorbed, held)
	}
	for _, held := range absorbed {
		set.tree.Delete(held)
		set.size -= held.Size()
		s = Span{From: min(s.From, held.From), To: max(s.To, held.To)}
	}
	set.tree.ReplaceOrInsert(s)
	set.size += s.Size()
}

// Missing returns, in order, the parts of spans that are not in the set.
func (set *Set) Missing(spans ...Span) []Span {
	var gaps []Span
	for _, s := range spans {
		for held := range set.near(s) {
			if held.From > s.From {
				gaps = append(gaps, Span{From: s.From, To: held.From})
			}
			s.From = max(s.From, held.To)
		}
		if !s.Empty() {
			gaps = append(gaps, s)
		}
	}
	return gaps
}

// Spans returns the set as the fewest spans, in order.
func (set *Set) Spans() []Span {
	var spans []Span
	if set.tree != nil {
		set.tree.Ascend(func(s Span) bool {
			spans = append(spans, s)
			return true
		})
	}
	return spans
}
