package scenario

import (
	"slices"

	"idlewild/experiments/internal/document"
)

// merged joins what the layers give for one of the sweep's mappings, of which decoding keeps only
// the last. A layer that gives no entries clears those before it.
func (s *Source) merged(key string, last document.Node, merge func(under, over document.Node) document.Node) document.Node {
	var whole document.Node
	for _, layer := range s.layers {
		if node, ok := layer.Node.Find(key); ok && len(node.Entries) > 0 && len(whole.Entries) > 0 {
			whole = merge(whole, node)
		} else if ok {
			whole = node
		}
	}
	if len(whole.Entries) == 0 {
		return last
	}
	return whole
}

func mergeVary(under, over document.Node) document.Node {
	flat := func(mapping document.Node) document.Node {
		found := variations("", mapping)
		mapping.Entries = nil
		for _, variation := range found {
			mapping.Entries = append(mapping.Entries, document.Entry(variation))
		}
		return mapping
	}
	return overlay(flat(under), flat(over), func(_, values document.Node) document.Node { return values })
}

// mergeCases puts a case's new settings after its old ones, as each is a layer over those before it.
func mergeCases(under, over document.Node) document.Node {
	return overlay(under, over, func(old, added document.Node) document.Node {
		if added.Shape == document.Mapping {
			added.Entries = slices.Concat(old.Entries, added.Entries)
		}
		return added
	})
}

// overlay keeps the order of under's keys, which decides the baseline.
func overlay(under, over document.Node, both func(under, over document.Node) document.Node) document.Node {
	under.Entries = slices.Clone(under.Entries)
	for _, entry := range over.Entries {
		if i := slices.IndexFunc(under.Entries, func(e document.Entry) bool { return e.Key == entry.Key }); i >= 0 {
			under.Entries[i].Value = both(under.Entries[i].Value, entry.Value)
		} else {
			under.Entries = append(under.Entries, entry)
		}
	}
	return under
}
