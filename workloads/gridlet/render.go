package gridlet

import (
	"fmt"
	"math"

	"idlewild/workloads/random"
	"idlewild/workloads/units"
)

// The renderer counts in fixed point, so that every processor draws the same image.
const (
	fractionBits = 24
	one          = int64(1) << fractionBits
	iterations   = 48
)

type render struct {
	kernel
	width int
}

// Render returns an application that draws a Julia set as a PPM image. A fragment is a row, and
// those in the middle cost three times as much as those at the edges.
func Render(shape Shape, width int) Application { return render{kernel{shape}, width} }

func (r render) Compute(input []byte, fragment int) []byte {
	s := decode(input)
	scene := random.Seed(s.variant).Nth(0)
	re, im := -one*4/5+random.Below(&scene, one/20), one*3/20+random.Below(&scene, one/20)
	y := 2*one*int64(s.first+fragment)/int64(r.total()) - one
	row := make([]byte, 0, 3*r.width)
	for column := range int64(r.width) {
		n := escape(3*one*column/int64(r.width)-3*one/2, y, re, im)
		row = append(row, byte(5*n), byte(n*n/10), byte(60+4*n))
	}
	return row
}

func escape(x, y, re, im int64) (n int) {
	for ; n < iterations && x*x+y*y < 4*one*one; n++ {
		x, y = (x*x-y*y)>>fractionBits+re, (2*x*y)>>fractionBits+im
	}
	return n
}

func (r render) Cost(input []byte, fragment int) units.Work {
	offCentre := math.Abs(float64(2*(decode(input).first+fragment)+1)/float64(r.total()) - 1)
	return units.Work(math.Ceil((1.5 - offCentre) * float64(r.Work) / float64(r.PerGridlet)))
}

func (r render) Merge(results []Result) ([]byte, error) {
	image := fmt.Appendf(nil, "P6\n%d %d\n255\n", r.width, r.total())
	for _, result := range results {
		for _, row := range result {
			image = append(image, row...)
		}
	}
	return image, nil
}

func (r render) Local(variant uint64) ([]byte, error) { return r.whole(r, variant) }

func (render) Extension() string { return "ppm" }
