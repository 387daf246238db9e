package format

import (
	"slices"
	"strconv"

	"github.com/antchfx/xpath"
)

// node is a logical part of a file. A leaf's data points into the file, and is replaced, never changed.
type node struct {
	// field is the element that parsed it, and nil in the root.
	field    *element
	name     string
	data     []byte
	parent   *node
	children []*node
	// place is its position among all its siblings, from 0, and index that among those of its name, from 1.
	place, index int
	offset, size int
}

func (n *node) isLeaf() bool { return n.field != nil && n.field.tag != "group" }

func (n *node) clone(parent *node) *node {
	twin := *n
	twin.parent, twin.children = parent, slices.Clone(n.children)
	for i, child := range n.children {
		twin.children[i] = child.clone(&twin)
	}
	return &twin
}

// lay brings the positions and sizes below n up to date.
func (n *node) lay(offset int) {
	n.offset, n.size = offset, len(n.data)
	if len(n.children) == 0 {
		return
	}
	seen := map[string]int{}
	for i, child := range n.children {
		seen[child.name]++
		child.parent, child.place, child.index = n, i, seen[child.name]
		child.lay(offset + n.size)
		n.size += child.size
	}
}

func (n *node) appendTo(file []byte) []byte {
	file = append(file, n.data...)
	for _, child := range n.children {
		file = child.appendTo(file)
	}
	return file
}

// shift returns by how many bits byte i of an int is raised.
func (e *element) shift(i int) int {
	if e.attrs["order"] == "big" {
		i = e.width - 1 - i
	}
	return 8 * i
}

func (n *node) value() string {
	if !n.isLeaf() || n.field.tag != "int" {
		return string(n.data)
	}
	var number uint64
	for i, b := range n.data {
		number |= uint64(b) << n.field.shift(i)
	}
	return strconv.FormatUint(number, 10)
}

// set reports whether the leaf can hold the value.
func (n *node) set(value string) bool {
	number, err := strconv.ParseUint(value, 10, 64)
	if n.field.tag != "int" {
		n.data = []byte(value)
		return err == nil || n.field.tag != "decimal"
	}
	n.data = make([]byte, n.field.width)
	for i := range n.data {
		n.data[i] = byte(number >> n.field.shift(i))
	}
	return err == nil && number>>(8*n.field.width) == 0
}

var attributes = [...]string{"", "index", "size", "offset", "value"}

// cursor shows a tree to XPath. It is at the node itself while attribute is 0.
type cursor struct {
	*node
	attribute int
}

func (c *cursor) NodeType() xpath.NodeType {
	switch {
	case c.attribute > 0:
		return xpath.AttributeNode
	case c.parent == nil:
		return xpath.RootNode
	}
	return xpath.ElementNode
}

func (c *cursor) LocalName() string {
	if c.attribute > 0 {
		return attributes[c.attribute]
	}
	return c.name
}

func (*cursor) Prefix() string { return "" }

func (c *cursor) Value() string {
	switch attributes[c.attribute] {
	case "index":
		return strconv.Itoa(c.index)
	case "size":
		return strconv.Itoa(c.size)
	case "offset":
		return strconv.Itoa(c.offset)
	}
	return c.value()
}

func (c *cursor) Copy() xpath.NodeNavigator { return new(*c) }

func (c *cursor) MoveToRoot() {
	for c.attribute = 0; c.parent != nil; {
		c.node = c.parent
	}
}

func (c *cursor) MoveToParent() bool {
	switch {
	case c.attribute > 0:
		c.attribute = 0
	case c.parent == nil:
		return false
	default:
		c.node = c.parent
	}
	return true
}

func (c *cursor) MoveToNextAttribute() bool {
	if c.attribute == len(attributes)-1 {
		return false
	}
	c.attribute++
	return true
}

func (c *cursor) MoveToChild() bool { return c.moveTo(c.node, 0) }

func (c *cursor) MoveToFirst() bool { return c.place > 0 && c.moveTo(c.parent, 0) }

func (c *cursor) MoveToNext() bool { return c.moveTo(c.parent, c.place+1) }

func (c *cursor) MoveToPrevious() bool { return c.moveTo(c.parent, c.place-1) }

func (c *cursor) moveTo(parent *node, place int) bool {
	if c.attribute > 0 || parent == nil || place < 0 || place >= len(parent.children) {
		return false
	}
	c.node = parent.children[place]
	return true
}

func (c *cursor) MoveTo(other xpath.NodeNavigator) bool {
	to, ok := other.(*cursor)
	if ok {
		*c = *to
	}
	return ok
}
