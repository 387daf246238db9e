package wire

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/vmihailenco/msgpack/v5"
)

var scalarPlans = map[reflect.Kind]Plan{
	reflect.Int:     signedPlan[int](),
	reflect.Int8:    signedPlan[int8](),
	reflect.Int16:   signedPlan[int16](),
	reflect.Int32:   signedPlan[int32](),
	reflect.Int64:   signedPlan[int64](),
	reflect.Uint:    unsignedPlan[uint](),
	reflect.Uint8:   unsignedPlan[uint8](),
	reflect.Uint16:  unsignedPlan[uint16](),
	reflect.Uint32:  unsignedPlan[uint32](),
	reflect.Uint64:  unsignedPlan[uint64](),
	reflect.Bool:    methodPlan((*msgpack.Encoder).EncodeBool, (*msgpack.Decoder).DecodeBool),
	reflect.Float32: methodPlan((*msgpack.Encoder).EncodeFloat32, (*msgpack.Decoder).DecodeFloat32),
	reflect.Float64: methodPlan((*msgpack.Encoder).EncodeFloat64, (*msgpack.Decoder).DecodeFloat64),
	reflect.String: {
		encode: func(c *Codec, p unsafe.Pointer) error { return c.encoder.EncodeString(*(*string)(p)) },
		decode: func(c *Codec, p unsafe.Pointer) error {
			text, err := c.readBytes()
			*(*string)(p) = string(text)
			return err
		},
	},
}

func methodPlan[T any](encode func(*msgpack.Encoder, T) error, decode func(*msgpack.Decoder) (T, error)) Plan {
	return Plan{
		encode: func(c *Codec, p unsafe.Pointer) error { return encode(c.encoder, *(*T)(p)) },
		decode: func(c *Codec, p unsafe.Pointer) (err error) {
			*(*T)(p), err = decode(c.decoder)
			return err
		},
	}
}

func signedPlan[T int | int8 | int16 | int32 | int64]() Plan {
	return Plan{
		encode: func(c *Codec, p unsafe.Pointer) error { return c.encoder.EncodeInt(int64(*(*T)(p))) },
		decode: func(c *Codec, p unsafe.Pointer) error {
			n, err := c.decoder.DecodeInt64()
			if *(*T)(p) = T(n); int64(T(n)) != n {
				return fmt.Errorf("%d does not fit into %T", n, T(0))
			}
			return err
		},
	}
}

func unsignedPlan[T uint | uint8 | uint16 | uint32 | uint64]() Plan {
	return Plan{
		encode: func(c *Codec, p unsafe.Pointer) error { return c.encoder.EncodeUint(uint64(*(*T)(p))) },
		decode: func(c *Codec, p unsafe.Pointer) error {
			n, err := c.decoder.DecodeUint64()
			if *(*T)(p) = T(n); uint64(T(n)) != n {
				return fmt.Errorf("%d does not fit into %T", n, T(0))
			}
			return err
		},
	}
}
