package table

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// PlainName leaves out what differs when one name is typed twice: letter case, the kind of white
// space, a full stop at the end, and the way that accents and wide letters are encoded.
func PlainName(cell string) string {
	return strings.TrimSuffix(strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(cell))), " "), ".")
}
