package node

// disk holds one pointer for each type that the host has stored.
type disk struct{ files []any }

// Stored returns the host's value of type T, which outlives its incarnations.
func Stored[T any](n *Node) *T {
	if n.disk == nil {
		n.disk = new(disk)
	}
	for _, file := range n.disk.files {
		if value, ok := file.(*T); ok {
			return value
		}
	}
	value := new(T)
	n.disk.files = append(n.disk.files, value)
	return value
}
