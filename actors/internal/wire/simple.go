package wire

import (
	"encoding/binary"
	"math"
	"unsafe"
)

// appendSimple takes short cuts for as long as it can, and returns the steps that are left.
func appendSimple(out []byte, steps []step, value unsafe.Pointer) ([]byte, []step) {
	for i := range steps {
		s := &steps[i]
		switch s.shortCut {
		case natural:
			n := load(unsafe.Add(value, s.offset), s.size)
			if n > s.most {
				return out, steps[i:]
			}
			out = appendNatural(out, n)
		case constant:
			out = append(out, s.code)
		case boolean:
			out = append(out, falseCode+*(*byte)(unsafe.Add(value, s.offset)))
		case absent:
			if *(*unsafe.Pointer)(unsafe.Add(value, s.offset)) != nil {
				return out, steps[i:]
			}
			out = append(out, nilCode)
		default:
			return out, steps[i:]
		}
	}
	return out, nil
}

// The library's codes are variables. A true is falseCode plus one.
const (
	nilCode    = 0xc0
	falseCode  = 0xc2
	uint8Code  = 0xcc
	uint16Code = 0xcd
	uint32Code = 0xce
	uint64Code = 0xcf
)

func appendNatural(out []byte, n uint64) []byte {
	switch {
	case n > math.MaxUint32:
		return binary.BigEndian.AppendUint64(append(out, uint64Code), n)
	case n <= math.MaxInt8:
		return append(out, byte(n))
	case n <= math.MaxUint8:
		return append(out, uint8Code, byte(n))
	case n <= math.MaxUint16:
		return append(out, uint16Code, byte(n>>8), byte(n))
	}
	return binary.BigEndian.AppendUint32(append(out, uint32Code), uint32(n))
}

// readSimple is the inverse of appendSimple. It leaves all that is unusual or wrong to the library.
func readSimple(in []byte, at int, steps []step, value unsafe.Pointer) (int, []step) {
	for i := range steps {
		s := &steps[i]
		if uint(at) >= uint(len(in)) {
			return at, steps[i:]
		}
		switch code := in[at]; {
		case s.shortCut == natural:
			n, length := readNatural(in[at:])
			if length == 0 || n > s.most {
				return at, steps[i:]
			}
			store(unsafe.Add(value, s.offset), s.size, n)
			at += length
		case s.shortCut == constant && code == s.code, s.shortCut == absent && code == nilCode:
			at++
		case s.shortCut == boolean && code&^1 == falseCode:
			*(*bool)(unsafe.Add(value, s.offset)) = code != falseCode
			at++
		default:
			return at, steps[i:]
		}
	}
	return at, nil
}

// readNatural returns the length 0 unless in begins with a whole integer that is not negative.
func readNatural(in []byte) (n uint64, length int) {
	switch code := in[0]; {
	case code == uint64Code && len(in) > 8:
		return binary.BigEndian.Uint64(in[1:9]), 9
	case code <= math.MaxInt8:
		return uint64(code), 1
	case code == uint32Code && len(in) > 4:
		return uint64(binary.BigEndian.Uint32(in[1:5])), 5
	case code == uint16Code && len(in) > 2:
		return uint64(in[1])<<8 | uint64(in[2]), 3
	}
	return 0, 0
}

func load(p unsafe.Pointer, size uint8) uint64 {
	switch size {
	case 8:
		return *(*uint64)(p)
	case 1:
		return uint64(*(*uint8)(p))
	case 4:
		return uint64(*(*uint32)(p))
	}
	return uint64(*(*uint16)(p))
}

func store(p unsafe.Pointer, size uint8, n uint64) {
	switch size {
	case 8:
		*(*uint64)(p) = n
	case 1:
		*(*uint8)(p) = uint8(n)
	case 4:
		*(*uint32)(p) = uint32(n)
	default:
		*(*uint16)(p) = uint16(n)
	}
}
