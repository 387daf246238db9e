package units

func unmarshal[T Quantity](into *T, text []byte) error {
	v, err := Parse[T](string(text))
	if err == nil {
		*into = v
	}
	return err
}

// UnmarshalText is [Parse].
func (s *Size) UnmarshalText(text []byte) error { return unmarshal(s, text) }

// MarshalText is [Format].
func (s Size) MarshalText() ([]byte, error) { return []byte(Format(s)), nil }

// UnmarshalText is [Parse].
func (b *Bandwidth) UnmarshalText(text []byte) error { return unmarshal(b, text) }

// MarshalText is [Format].
func (b Bandwidth) MarshalText() ([]byte, error) { return []byte(Format(b)), nil }

// UnmarshalText is [Parse].
func (r *Rate) UnmarshalText(text []byte) error { return unmarshal(r, text) }

// MarshalText is [Format].
func (r Rate) MarshalText() ([]byte, error) { return []byte(Format(r)), nil }

// UnmarshalText is [Parse].
func (s *Share) UnmarshalText(text []byte) error { return unmarshal(s, text) }

// MarshalText is [Format].
func (s Share) MarshalText() ([]byte, error) { return []byte(Format(s)), nil }

// UnmarshalText is [Parse].
func (c *Capacity) UnmarshalText(text []byte) error { return unmarshal(c, text) }

// MarshalText is [Format].
func (c Capacity) MarshalText() ([]byte, error) { return []byte(Format(c)), nil }

// UnmarshalText is [Parse].
func (w *Work) UnmarshalText(text []byte) error { return unmarshal(w, text) }

// MarshalText is [Format].
func (w Work) MarshalText() ([]byte, error) { return []byte(Format(w)), nil }
