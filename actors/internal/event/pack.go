package event

import (
	"errors"
	"unsafe"
)

const eventSize = int(unsafe.Sizeof(Event{}))

func (e *Event) bytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(e)), eventSize) }

// Pack appends the item as it lies in memory, which only the same build can read.
func (item Item) Pack(frame []byte) []byte {
	return append(append(frame, item.bytes()...), item.Payload...)
}

var errMalformed = errors.New("a frame of events is malformed")

// Unpack calls take with each item of frame, until one call fails. The items stay valid.
func Unpack(frame []byte, take func(Item) error) error {
	var room []Event
	for len(frame) > 0 {
		if len(room) == 0 {
			room = make([]Event, min(1+len(frame)/eventSize, 256))
		}
		e := &room[0]
		if copy(e.bytes(), frame) < eventSize || uint64(e.Length) > uint64(len(frame)-eventSize) {
			return errMalformed
		}
		end := eventSize + int(e.Length)
		if err := take(Item{e, frame[eventSize:end]}); err != nil {
			return err
		}
		frame, room = frame[end:], room[1:]
	}
	return nil
}
