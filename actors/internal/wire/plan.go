package wire

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// Plan is the way to encode and decode values of one type.
type Plan struct{ steps []step }

// NewPlan returns the plan for t, or says why t cannot be a message.
func NewPlan(t reflect.Type) (*Plan, error) { return planner{}.plan(t) }

// planner remembers the types that it has begun, so that a type may contain itself.
type planner map[reflect.Type]*Plan

func (known planner) plan(t reflect.Type) (*Plan, error) {
	if plan, ok := known[t]; ok {
		return plan, nil
	}
	plan := new(Plan)
	known[t] = plan
	var err error
	plan.steps, err = known.steps(t)
	return plan, err
}

func delegate(to coder) []step { return []step{{coder: &to}} }

func (known planner) steps(t reflect.Type) ([]step, error) {
	if encodesItself(t) {
		return delegate(libraryCoder(t)), checkOwnEncoding(t)
	}
	if scalar, ok := scalarSteps[t.Kind()]; ok {
		return []step{scalar}, nil
	}
	switch t.Kind() {
	case reflect.Struct:
		return known.structSteps(t)
	case reflect.Array, reflect.Slice, reflect.Pointer:
		container, err := known.containerCoder(t)
		steps := delegate(container)
		if t.Kind() != reflect.Array {
			steps[0].shortCut = absent
		}
		return steps, err
	case reflect.Map:
		return nil, fmt.Errorf("%v is a map, whose order is not stable; use a slice", t)
	default:
		return nil, fmt.Errorf("%v cannot be sent; use numbers, strings, and slices or structs of them", t)
	}
}

func encodesItself(t reflect.Type) bool {
	return slices.ContainsFunc([]reflect.Type{
		reflect.TypeFor[msgpack.CustomEncoder](),
		reflect.TypeFor[msgpack.Marshaler](),
		reflect.TypeFor[encoding.BinaryMarshaler](),
	}, reflect.PointerTo(t).Implements)
}

// checkOwnEncoding refuses a type that would lose data, or could not be read back.
func checkOwnEncoding(t reflect.Type) error {
	if t.Kind() == reflect.Struct && t.NumField() > 1 {
		for f := range t.Fields() {
			if f.Anonymous && (encodesItself(f.Type) || f.Type.Kind() == reflect.Pointer && encodesItself(f.Type.Elem())) {
				return fmt.Errorf("%v embeds %v, whose own encoding would leave the other fields out; give that field a name", t, f.Type)
			}
		}
	}
	if !slices.ContainsFunc([]reflect.Type{
		reflect.TypeFor[msgpack.CustomDecoder](),
		reflect.TypeFor[msgpack.Unmarshaler](),
		reflect.TypeFor[encoding.BinaryUnmarshaler](),
	}, reflect.PointerTo(t).Implements) {
		return fmt.Errorf("%v encodes itself, but cannot decode itself; add the matching method", t)
	}
	return nil
}

func libraryCoder(t reflect.Type) coder {
	return coder{
		encode: func(c *Codec, p unsafe.Pointer) error { return c.encoder.EncodeValue(reflect.NewAt(t, p).Elem()) },
		decode: func(c *Codec, p unsafe.Pointer) error { return c.decoder.DecodeValue(reflect.NewAt(t, p).Elem()) },
	}
}

func (known planner) structSteps(t reflect.Type) ([]step, error) {
	steps := arrayHeader(t.NumField())
	for f := range t.Fields() {
		if !f.IsExported() && (!f.Anonymous || f.Type.Kind() != reflect.Struct) {
			return nil, fmt.Errorf("field %s of %v is not exported; give it a capital letter", f.Name, t)
		}
		plan, err := known.plan(f.Type)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", f.Name, err)
		}
		inner := plan.steps
		if inner == nil { // The field's type contains t, and its plan is not finished.
			inner = delegate(coder{encode: plan.encode, decode: plan.decode})
		}
		for _, s := range inner {
			s.offset += f.Offset
			steps = append(steps, s)
		}
	}
	return steps, nil
}

func arrayHeader(n int) []step {
	steps := delegate(coder{
		encode: func(c *Codec, _ unsafe.Pointer) error { return c.encoder.EncodeArrayLen(n) },
		decode: func(c *Codec, _ unsafe.Pointer) error { return expectLength(c.decoder.DecodeArrayLen, n) },
	})
	if n <= int(msgpcode.FixedArrayMask) {
		steps[0].shortCut, steps[0].code = constant, msgpcode.FixedArrayLow|uint8(n)
	}
	return steps
}

func expectLength(read func() (int, error), want int) error {
	got, err := read()
	if err == nil && got != want {
		return fmt.Errorf("found %d elements where %d belong", got, want)
	}
	return err
}
