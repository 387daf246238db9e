// Package engine runs peers as Proto.Actor actors, on the wall clock or the virtual one.
//
// One loop serves every mode. It advances in half-open windows no wider than the lookahead, the
// least delay between two peers, so nothing that a peer sends can arrive within the same window.
// Inside a window peers are therefore independent, and each takes its own events in the order of
// (due time, class, sender, sender's counter). Where windows begin and end, and which goroutine
// runs which peer, cannot change a result. The wall clock is the same loop with each window cut
// to the time that has really come.
//
// Protocols never import this package.
package engine
