package setting

// Path is the name of an input file. The scenario reader makes it absolute.
type Path string

// Value is a setting as it was written: a text, a list or a mapping.
type Value struct {
	// Text is the value when Items and Fields are both nil.
	Text   string
	Items  []Value
	Fields []Field
}

// Field is one entry of a mapping.
type Field struct {
	Key   string
	Value Value
}

// IsText reports whether v is neither a list nor a mapping.
func (v Value) IsText() bool { return v.Items == nil && v.Fields == nil }

// Mapping returns the mapping with one entry.
func Mapping(key string, value Value) Value {
	return Value{Fields: []Field{{Key: key, Value: value}}}
}

// Custom is a setting that can be written in several shapes, such as a distribution.
// It is always replaced as a whole, never merged with its default.
type Custom interface {
	UnmarshalSetting(Value) error
	// MarshalSetting returns a value that UnmarshalSetting reads back exactly.
	MarshalSetting() Value
}
