// Package span names parts of a job. Each unit of work has a number, so that it can be divided at
// will and still be accounted for exactly.
package span

import "idlewild/workloads/units"

// Span is the units of work from From up to, but not including, To.
type Span struct{ From, To units.Work }

// Size is the amount of work.
func (s Span) Size() units.Work { return max(s.To-s.From, 0) }

// Empty reports whether s holds no work.
func (s Span) Empty() bool { return s.To <= s.From }
