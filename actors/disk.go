package actors

import "idlewild/actors/internal/node"

// Disk returns the value of type T on the host's own disk: zero at first, and from then on as the
// host's incarnations have left it. A write is durable at once. Keep plain data there, never a Peer,
// its timers or its Env.
func Disk[T any](env *Env) *T { return node.Stored[T](env.node()) }
