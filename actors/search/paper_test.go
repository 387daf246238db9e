package search

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"idlewild/actors"
)

func TestAValueHasTheKeysOfItsRangeAndAllBelow(t *testing.T) {
	scales := Scales{CPU: {0, 4000, 1000}}
	all := []string{"cpu:mflops:1000", "cpu:mflops:2000", "cpu:mflops:3000", "cpu:mflops:4000"}
	for value, keys := range map[int64]int{0: 0, 999: 1, 1333: 2, 2000: 2, 2600: 3, 3006: 4, 9000: 4} {
		if got := scales.offered(Profile{Hardware: Hardware{CPU: value}}); !slices.Equal(got, all[:keys]) {
			t.Errorf("%d gives %v", value, got)
		}
	}
}

func TestOnlyTheHostCanConfirmAMatch(t *testing.T) {
	scales := Scales{CPU: {0, 4000, 1000}}
	host, needs := Profile{Hardware: Hardware{CPU: 2600}}, Profile{Hardware: Hardware{CPU: 2700}}
	wanted := scales.wanted(needs)
	if !slices.Equal(wanted, []string{"cpu:mflops:3000"}) || !slices.Contains(scales.offered(host), wanted[0]) {
		t.Errorf("the query tests %v", wanted)
	}
	if host.covers(needs) || !needs.covers(host) || !host.covers(host) {
		t.Error("the confirmation is not exact")
	}
}

func TestVersionsMatchExactly(t *testing.T) {
	host := Profile{Software: []string{"ffmpeg:version:2.4", "random:service:streams"}}
	if host.covers(Profile{Software: []string{"ffmpeg:version:2.3"}}) || !host.covers(Profile{Software: host.Software[:1]}) {
		t.Error("a version stands for another")
	}
}

func TestAnAbleHostHasEveryKeyOfTheQuery(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(least, most int64) int64 { return rapid.Int64Range(least, most).Draw(t, "") }
		minimum := draw(0, 50)
		scales := Scales{Disk: {minimum, minimum + draw(1, 50), draw(1, 60)}}
		need := draw(0, 120)
		offered := scales.offered(Profile{Hardware: Hardware{Disk: draw(need, 120)}})
		for _, key := range scales.wanted(Profile{Hardware: Hardware{Disk: need}}) {
			if !slices.Contains(offered, key) {
				t.Fatalf("%s is not among %v", key, offered)
			}
		}
	})
}

func TestAUnionCanMatchWhereNoNeighbourDoes(t *testing.T) {
	b, c, union := attenuated{{0b00011}, {0b10000}}, attenuated{{0b11001}, {0b00001}}, attenuated{{0}, {0}}
	union.merge(b)
	union.merge(c)
	if !reflect.DeepEqual(union, attenuated{{0b11011}, {0b10001}}) {
		t.Fatalf("the union is %05b", union)
	}
	if bits := (positions{4, 1}); union.distance(bits) != 1 || b.distance(bits) != 0 || c.distance(bits) != 0 {
		t.Error("10010 must match the union's first level alone")
	}
}

func TestAnAdvertIsOneLevelDeeperWithoutTheRecipientsLink(t *testing.T) {
	g := guide{own: filter{1}, links: []linkFilter{{7, attenuated{{2}, {4}, {8}}}, {9, attenuated{{16}, {32}, {64}}}}}
	for recipient, want := range map[actors.Addr]attenuated{7: {{1}, {16}, {32}}, 9: {{1}, {2}, {4}}, 5: {{1}, {18}, {36}}} {
		if got := g.levelsFor(recipient, 3); !reflect.DeepEqual(got, want) {
			t.Errorf("%d gets %v", recipient, got)
		}
	}
}

func TestAFilterErrsAsTheFormulaSays(t *testing.T) {
	const inserted, absent = 1000, 100_000
	shape := Filters{Bits: 9586, Hashes: 7}
	var keys []string
	for i := range inserted + absent {
		keys = append(keys, fmt.Sprintf("application%d:version:1", i))
	}
	f, matched := shape.filterOf(keys[:inserted]), 0.0
	if !f.has(shape.positions(keys[:inserted]...)) {
		t.Error("a key that was inserted is missing")
	}
	for _, key := range keys[inserted:] {
		if f.has(shape.positions(key)) {
			matched++
		}
	}
	if rate := matched / absent; math.Abs(rate-0.01) > 0.002 {
		t.Errorf("%v of the absent keys match", rate)
	}
}
