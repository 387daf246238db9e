package span

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"idlewild/workloads/units"
)

// runs returns the longest spans within s whose units have the wanted value.
func runs(has []bool, s Span, want bool) (found []Span) {
	for unit := s.From; unit < s.To; unit++ {
		if last := len(found) - 1; has[unit] == want && last >= 0 && found[last].To == unit {
			found[last].To++
		} else if has[unit] == want {
			found = append(found, Span{unit, unit + 1})
		}
	}
	return found
}

func TestSetAgreesWithABitmap(t *testing.T) {
	const universe = 60
	rapid.Check(t, func(t *rapid.T) {
		var set Set
		has := make([]bool, universe)
		for range 20 {
			from := units.Work(rapid.IntRange(0, universe).Draw(t, "from"))
			s := Span{from, min(universe, from+units.Work(rapid.IntRange(0, 15).Draw(t, "size")))}
			missing, size := runs(has, s, false), set.Size()
			if got := set.Missing(s); !slices.Equal(got, missing) {
				t.Fatalf("missing of %v: got %v, want %v", s, got, missing)
			}
			set.Add(s)
			for unit := s.From; unit < s.To; unit++ {
				if !has[unit] {
					has[unit], size = true, size+1
				}
			}
			if want := runs(has, Span{0, universe}, true); !slices.Equal(set.Spans(), want) || set.Size() != size {
				t.Fatalf("got %v of size %d, want %v of size %d", set.Spans(), set.Size(), want, size)
			}
		}
	})
}
