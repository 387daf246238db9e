package span

import (
	"slices"
	"sort"

	"idlewild/workloads/units"
)

// fullBlock is the number of spans at which a block is halved.
const fullBlock = 64

// Set is a set of units of work. Its zero value is empty.
//
// A large job's ledger is searched at random for every timestamp, so its cost is that of its cache
// misses. Two levels of slices, changed in place, have far fewer than a B-tree.
type Set struct {
	// blocks holds, in order, spans that neither overlap nor touch. No block is empty.
	blocks [][]Span
	// ends has the end of each block's last span.
	ends []units.Work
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

// find returns the place of the first span that ends at or after unit, or else the place after the
// last span. The set must not be empty.
func (set *Set) find(unit units.Work) (block, i int) {
	block, _ = slices.BinarySearch(set.ends[:len(set.ends)-1], unit)
	spans := set.blocks[block]
	return block, sort.Search(len(spans), func(i int) bool { return spans[i].To >= unit })
}

// Add adds s.
func (set *Set) Add(s Span) {
	if s.Empty() {
		return
	}
	if set.blocks == nil {
		set.blocks, set.ends, set.size = [][]Span{{s}}, []units.Work{s.To}, s.Size()
		return
	}
	block, first := set.find(s.From)
	absorbed := set.absorb(&s, set.blocks[block][first:])
	for next := block + 1; next < len(set.blocks) && set.ends[block] < s.To; {
		if rest := set.blocks[next][set.absorb(&s, set.blocks[next]):]; len(rest) > 0 {
			set.blocks[next] = rest
			break
		}
		set.blocks, set.ends = slices.Delete(set.blocks, next, next+1), slices.Delete(set.ends, next, next+1)
	}
	spans := slices.Replace(set.blocks[block], first, first+absorbed, s)
	set.blocks[block], set.ends[block] = spans, spans[len(spans)-1].To
	set.size += s.Size()
	if half := fullBlock / 2; len(spans) == fullBlock {
		set.blocks[block] = spans[:half]
		set.blocks = slices.Insert(set.blocks, block+1, slices.Clone(spans[half:]))
		set.ends = slices.Insert(set.ends, block, spans[half-1].To)
	}
}

// absorb widens s by the leading spans of held that it reaches, takes them out of the set's size,
// and returns their number.
func (set *Set) absorb(s *Span, held []Span) (count int) {
	for ; count < len(held) && held[count].From <= s.To; count++ {
		s.From, s.To = min(s.From, held[count].From), max(s.To, held[count].To)
		set.size -= held[count].Size()
	}
	return count
}

// Missing returns, in order, the parts of spans that are not in the set.
func (set *Set) Missing(spans ...Span) []Span {
	var gaps []Span
	for _, s := range spans {
		gaps = set.appendMissing(gaps, s)
	}
	return gaps
}

func (set *Set) appendMissing(gaps []Span, s Span) []Span {
	if set.blocks != nil && !s.Empty() {
		for block, i := set.find(s.From); block < len(set.blocks) && !s.Empty(); block, i = block+1, 0 {
			for _, held := range set.blocks[block][i:] {
				if s.Empty() {
					return gaps
				}
				if held.From > s.From {
					gaps = append(gaps, Span{From: s.From, To: min(held.From, s.To)})
				}
				s.From = max(s.From, held.To)
			}
		}
	}
	if s.Empty() {
		return gaps
	}
	return append(gaps, s)
}
