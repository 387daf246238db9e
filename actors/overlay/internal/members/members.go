// Package members holds the global views of an overlay: its founders, for set-up, and a census, for
// checkers. No protocol may read either.
package members

import (
	"cmp"
	"slices"
	"sort"

	"github.com/google/btree"

	"idlewild/actors/overlay"
)

// Index is a set of contacts on a ring. It is never asked while it is empty.
type Index interface {
	// From returns the first contact at or after id, and Before the last one before it.
	From(id overlay.ID) overlay.Contact
	Before(id overlay.ID) overlay.Contact
}

// Sorted is an Index that does not change, ordered by id.
type Sorted []overlay.Contact

// Sort orders contacts in place.
func Sort(contacts []overlay.Contact) Sorted {
	slices.SortFunc(contacts, func(a, b overlay.Contact) int { return cmp.Compare(a.ID, b.ID) })
	return contacts
}

// Search returns how many contacts have an id below id.
func (s Sorted) Search(id overlay.ID) int {
	return sort.Search(len(s), func(i int) bool { return s[i].ID >= id })
}

// At returns the contact at place i, which is from -len(s) and wraps around.
func (s Sorted) At(i int) overlay.Contact { return s[(i+len(s))%len(s)] }

// From implements Index.
func (s Sorted) From(id overlay.ID) overlay.Contact { return s.At(s.Search(id)) }

// Before implements Index.
func (s Sorted) Before(id overlay.ID) overlay.Contact { return s.At(s.Search(id) - 1) }

// Rule finds the owner of key.
type Rule func(index Index, key overlay.ID) overlay.Contact

type census struct {
	tree *btree.BTreeG[overlay.Contact]
	rule Rule
}

// NewCensus returns an empty census.
func NewCensus(rule Rule) overlay.Census {
	const degree = 32
	return &census{rule: rule, tree: btree.NewG(degree, func(a, b overlay.Contact) bool {
		return a.ID < b.ID || a.ID == b.ID && a.Addr < b.Addr
	})}
}

func (c *census) Add(member overlay.Contact) { c.tree.ReplaceOrInsert(member) }

func (c *census) Remove(member overlay.Contact) { c.tree.Delete(member) }

func (c *census) Len() int { return c.tree.Len() }

func (c *census) Owner(key overlay.ID) overlay.Contact {
	if c.Len() == 0 {
		return overlay.Contact{}
	}
	return c.rule(c, key)
}

func (c *census) From(id overlay.ID) overlay.Contact {
	return first(c.tree.AscendGreaterOrEqual, id, c.tree.Min)
}

// Before relies on no member having the zero address, so that those at id lie above the pivot.
func (c *census) Before(id overlay.ID) overlay.Contact {
	return first(c.tree.DescendLessOrEqual, id, c.tree.Max)
}

func first(walk func(overlay.Contact, btree.ItemIteratorG[overlay.Contact]), id overlay.ID, wrap func() (overlay.Contact, bool)) overlay.Contact {
	var found overlay.Contact
	walk(overlay.Contact{ID: id}, func(c overlay.Contact) bool {
		found = c
		return false
	})
	if !found.Known() {
		found, _ = wrap()
	}
	return found
}
