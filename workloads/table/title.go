package table

import "slices"

// SkipTitle passes the rows at the top in which fewer than half of the cells are numbers.
// It passes nothing if all of the first rows are like that.
func (r *Reader) SkipTitle() { r.sample = r.sample[r.titleLength():] }

func (r *Reader) titleLength() int {
	return max(0, slices.IndexFunc(r.sample, func(l line) bool { return mostlyNumbers(r.cellsOf(l)) }))
}

// Caption is the last line of a title, if it is as wide as the row below. It is then likely a
// header, or a row of data that could not be read.
type Caption struct {
	Cells     []string
	Line      int
	IsComment bool
}

// Caption looks at what [Reader.SkipTitle] would pass. It returns nil if there is no caption.
func (r *Reader) Caption() *Caption {
	first := r.titleLength()
	for _, l := range slices.Backward(r.sample[:first]) {
		switch cells := r.headings(l.text); len(cells) {
		case 0:
		case len(r.cellsOf(r.sample[first])):
			return &Caption{Cells: cells, Line: l.number, IsComment: r.isComment(l.text)}
		default:
			return nil
		}
	}
	return nil
}

func mostlyNumbers(cells []string) bool {
	numbers := count(cells, IsNumber)
	return numbers > 0 && 2*numbers >= len(cells)-count(cells, IsMissing)
}
