package mesh

import (
	"github.com/vmihailenco/msgpack/v5"

	"idlewild/actors"
	"idlewild/actors/overlay"
	"idlewild/network/link"
)

// Account counts one sort of traffic as it is sent, so that upkeep can stand beside useful traffic.
type Account struct{ Messages, Bytes *actors.Counter }

// Upkeep has the mesh's own traffic. A protocol on the mesh adds its upkeep to it.
var Upkeep = Account{overlay.UpkeepMessages, actors.NewCounter("upkeep_bytes")}

// Send sends a message to each of some peers, on an account.
func Send[M any](env *actors.Env, account Account, message M, to ...actors.Addr) {
	charge(env, account, message, len(to))
	for _, addr := range to {
		actors.Send(env, addr, message)
	}
}

// Reply answers a caller, on an account.
func Reply[R any](env *actors.Env, account Account, caller actors.Caller[R], reply R) {
	charge(env, account, reply, 1)
	caller.Reply(env, reply)
}

// Retry is [actors.Retry] with every try on an account.
func Retry[Q, R any](env *actors.Env, account Account, to actors.Addr, request Q, timing overlay.Timing, done func(reply R, ok bool)) {
	actors.RetryWith(env, to, request, timing.Timeout, timing.Tries, func(env *actors.Env) { charge(env, account, request, 1) }, done)
}

func charge[M any](env *actors.Env, account Account, message M, copies int) {
	size, encoder := byteCount(link.Header), msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(&size)
	encoder.UseArrayEncodedStructs(true)
	encoder.UseCompactInts(true)
	if err := encoder.Encode(&message); err != nil {
		panic(err)
	}
	account.Messages.Add(env, int64(copies))
	account.Bytes.Add(env, int64(copies)*int64(size))
}

// byteCount is a writer that keeps nothing.
type byteCount int64

func (c *byteCount) Write(data []byte) (int, error) {
	*c += byteCount(len(data))
	return len(data), nil
}

func (c *byteCount) WriteByte(byte) error {
	*c++
	return nil
}
