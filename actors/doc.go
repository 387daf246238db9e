// Package actors is all that a protocol sees: a peer is a state machine, and its [Env] is its only
// way out. A protocol has no goroutines, locks, wall time or shared state, and knows of other peers
// only what arrived in a message. In return, one seed gives one result on every clock and machine.
//
// A message is a plain struct with exported fields, which holds numbers, strings, and slices,
// arrays, pointers or structs of those, but no maps. It is encoded as msgpack when it is sent, and
// the receiver gets a copy of its own. A type may encode itself, by msgpack's interfaces or by
// MarshalBinary and UnmarshalBinary. A [Protocol] lists the method that handles each type:
//
//	var Protocol = actors.Protocol{
//		actors.OnMessage((*peer).onRumour),
//		actors.OnRequest((*peer).onPing),
//	}
//
// The packages below this one are protocols, apart from engine, which runs them, and peertest,
// which runs a few peers in a unit test. Protocols never import engine.
package actors
