package wire

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/vmihailenco/msgpack/v5"
)

// Plan is the way to encode and decode values of one type.
type Plan struct {
	encode, decode func(c *Codec, p unsafe.Pointer) error
}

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
	*plan, err = known.build(t)
	return plan, err
}

func (known planner) build(t reflect.Type) (Plan, error) {
	if encodesItself(t) {
		return libraryPlan(t), nil
	}
	if plan, ok := scalarPlans[t.Kind()]; ok {
		return plan, nil
	}
	switch t.Kind() {
	case reflect.Struct:
		return known.structPlan(t)
	case reflect.Array, reflect.Slice, reflect.Pointer:
		return known.containerPlan(t)
	case reflect.Map:
		return Plan{}, fmt.Errorf("%v is a map, whose order is not stable; use a slice", t)
	default:
		return Plan{}, fmt.Errorf("%v cannot be sent; use numbers, strings, and slices or structs of them", t)
	}
}

func encodesItself(t reflect.Type) bool {
	return slices.ContainsFunc([]reflect.Type{
		reflect.TypeFor[msgpack.CustomEncoder](),
		reflect.TypeFor[msgpack.Marshaler](),
		reflect.TypeFor[encoding.BinaryMarshaler](),
	}, reflect.PointerTo(t).Implements)
}

func libraryPlan(t reflect.Type) Plan {
	return Plan{
		encode: func(c *Codec, p unsafe.Pointer) error { return c.encoder.EncodeValue(reflect.NewAt(t, p).Elem()) },
		decode: func(c *Codec, p unsafe.Pointer) error { return c.decoder.DecodeValue(reflect.NewAt(t, p).Elem()) },
	}
}

type field struct {
	offset uintptr
	plan   *Plan
}

func (known planner) structPlan(t reflect.Type) (Plan, error) {
	fields := make([]field, 0, t.NumField())
	for f := range t.Fields() {
		if !f.IsExported() && (!f.Anonymous || f.Type.Kind() != reflect.Struct) {
			return Plan{}, fmt.Errorf("field %s of %v is not exported; give it a capital letter", f.Name, t)
		}
		plan, err := known.plan(f.Type)
		if err != nil {
			return Plan{}, fmt.Errorf("field %s: %w", f.Name, err)
		}
		fields = append(fields, field{f.Offset, plan})
	}
	return Plan{
		encode: func(c *Codec, p unsafe.Pointer) error {
			err := c.encoder.EncodeArrayLen(len(fields))
			for i := 0; err == nil && i < len(fields); i++ {
				err = fields[i].plan.encode(c, unsafe.Add(p, fields[i].offset))
			}
			return err
		},
		decode: func(c *Codec, p unsafe.Pointer) error {
			err := expectLength(c.decoder.DecodeArrayLen, len(fields))
			for i := 0; err == nil && i < len(fields); i++ {
				err = fields[i].plan.decode(c, unsafe.Add(p, fields[i].offset))
			}
			return err
		},
	}, nil
}

func expectLength(read func() (int, error), want int) error {
	got, err := read()
	if err == nil && got != want {
		return fmt.Errorf("found %d elements where %d belong", got, want)
	}
	return err
}
