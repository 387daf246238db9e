package units

import (
	"math/big"
	"regexp"
	"strings"

	"idlewild/workloads/setting"
)

// maxLength admits every float64 in full, and bounds the work of exact arithmetic.
const maxLength = 400

const numeral = `((?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?)`

var (
	termPattern     = regexp.MustCompile(`^` + numeral + ` ?([^\d. ]*) ?`)
	fractionPattern = regexp.MustCompile(`^` + numeral + ` ?/ ?` + numeral + `$`)
	commaPattern    = regexp.MustCompile(`\d,\d`)
	bytesPattern    = regexp.MustCompile(`(?i)^[kmgt]?i?b(it|its|ps|/s)?$`)
)

// Parse reads a quantity with its unit. It refuses negative values and those above [Max].
// Its errors are of type *setting.Error, without a key.
func Parse[T Quantity](text string) (T, error) {
	d := dimensionOf[T]()
	text = strings.Join(strings.Fields(text), " ")
	if d == &bandwidths && strings.EqualFold(text, "unlimited") {
		return Max[T](), nil
	}
	exact, err := d.parse(text)
	if err != nil {
		return 0, err
	}
	nearest, _ := exact.Float64()
	if nearest > d.most {
		return 0, d.tooLarge(text)
	}
	value := T(nearest)
	if d.whole {
		halfUp := new(big.Rat).Add(exact, big.NewRat(1, 2))
		value = T(new(big.Int).Quo(halfUp.Num(), halfUp.Denom()).Int64())
	}
	switch {
	case value > Max[T]():
		return 0, d.tooLarge(text)
	case value == 0 && exact.Sign() > 0:
		return 0, setting.Errorf("", "write a larger value", "%q is so small that it would count as 0", text)
	}
	return value, nil
}

func (d *dimension) parse(text string) (*big.Rat, error) {
	switch {
	case text == "":
		return nil, d.errorf("the value is empty")
	case len(text) > maxLength:
		return nil, d.errorf("%.20q... is too long", text)
	case strings.HasPrefix(text, "-"), strings.HasPrefix(text, "\u2212"):
		return nil, d.errorf("%q is negative", text)
	case commaPattern.MatchString(text):
		return nil, setting.Errorf("", "write decimals with a point, and thousands without a separator",
			"the comma in %q could mark decimals or thousands", text)
	}
	if _, bare := d.unit(""); bare {
		if parts := fractionPattern.FindStringSubmatch(text); parts != nil {
			below := exactly(parts[2])
			if below.Sign() == 0 {
				return nil, d.errorf("%q divides by zero", text)
			}
			return below.Quo(exactly(parts[1]), below), nil
		}
	}
	return d.sumTerms(text)
}

// sumTerms requires ever smaller units, so that a slip such as "1s5s" is not read as 6s.
func (d *dimension) sumTerms(text string) (*big.Rat, error) {
	sum := new(big.Rat)
	var previous unit
	for rest := strings.TrimPrefix(text, "+"); ; {
		term := termPattern.FindStringSubmatch(rest)
		if term == nil {
			return nil, d.errorf("%q is not %s", text, d.noun)
		}
		rest = rest[len(term[0]):]
		u, known := d.unit(term[2])
		switch {
		case rest != "" && (!d.compound || term[2] == ""):
			return nil, d.errorf("%q is not %s", text, d.noun)
		case !known:
			return nil, d.unknownUnit(text, term[2])
		case previous.name != "" && u.scale() >= previous.scale():
			return nil, d.errorf("the units in %q do not go from large to small", text)
		}
		number := exactly(term[1])
		sum.Add(sum, number.Mul(number, big.NewRat(u.times, u.per)))
		if rest == "" {
			return sum, nil
		}
		previous = u
	}
}

// exactly converts a text that matches numeral.
func exactly(text string) *big.Rat {
	number, _ := new(big.Rat).SetString(text)
	return number
}

func (d *dimension) unknownUnit(text, name string) error {
	switch {
	case name == "":
		return setting.Errorf("", "add one, as in "+text+d.usual+" ("+d.noun+" looks like "+d.examples+")",
			"%q has no unit", text)
	case (d == &sizes || d == &bandwidths) && bytesPattern.MatchString(name):
		return d.errorf("%q is no unit of %s, and could be meant as bits (b) or as bytes (B)", name, d.noun)
	default:
		return d.errorf("%q in %q is no unit of %s", name, text, d.noun)
	}
}

func (d *dimension) tooLarge(text string) error {
	return d.errorf("%q is above %s", text, d.limit)
}

func (d *dimension) errorf(problem string, args ...any) error {
	return setting.Errorf("", "write "+d.noun+" such as "+d.examples, problem, args...)
}
