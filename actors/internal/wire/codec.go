// Package wire encodes messages as msgpack. It works out once how to encode a type, so that plain
// structs need no reflection or allocation per message. A struct is an array of its fields, and
// integers take their shortest form.
//
// The msgpack library can carry out every step of a plan. Natural numbers, booleans, nil and the headers
// of structs take a short cut to the same bytes: through the library's reader and writer, they
// would take a third of a run's time.
package wire

import (
	"io"
	"unsafe"

	"github.com/vmihailenco/msgpack/v5"
)

// Codec holds one goroutine's encoder and decoder.
type Codec struct {
	out     writer
	in      reader
	encoder *msgpack.Encoder
	decoder *msgpack.Decoder
	// depth counts the pointers that lead to the value being encoded.
	depth int
}

// NewCodec returns a ready codec.
func NewCodec() *Codec {
	c := &Codec{}
	c.out.bytes = make([]byte, 0, 4096)
	c.encoder, c.decoder = msgpack.NewEncoder(&c.out), msgpack.NewDecoder(&c.in)
	c.encoder.UseArrayEncodedStructs(true)
	c.encoder.UseCompactInts(true)
	return c
}

// Encode returns the encoding of the value that p points to, valid until the next call.
func (c *Codec) Encode(plan *Plan, p unsafe.Pointer) ([]byte, error) {
	c.out.bytes, c.depth = c.out.bytes[:0], 0
	err := plan.encode(c, p)
	return c.out.bytes, err
}

// Decode fills the zero value that p points to. The value shares no memory with data.
func (c *Codec) Decode(plan *Plan, data []byte, p unsafe.Pointer) error {
	c.in.bytes, c.in.at = data, 0
	return plan.decode(c, p)
}

type writer struct{ bytes []byte }

func (w *writer) Write(p []byte) (int, error) {
	w.bytes = append(w.bytes, p...)
	return len(p), nil
}

func (w *writer) WriteByte(b byte) error {
	w.bytes = append(w.bytes, b)
	return nil
}

type reader struct {
	bytes []byte
	at    int
}

func (r *reader) left() int { return len(r.bytes) - r.at }

func (r *reader) Read(p []byte) (int, error) {
	if r.left() == 0 {
		return 0, io.EOF
	}
	n := copy(p, r.bytes[r.at:])
	r.at += n
	return n, nil
}

func (r *reader) ReadByte() (byte, error) {
	if r.at >= len(r.bytes) {
		return 0, io.EOF
	}
	r.at++
	return r.bytes[r.at-1], nil
}

func (r *reader) UnreadByte() error {
	r.at = max(r.at-1, 0)
	return nil
}
