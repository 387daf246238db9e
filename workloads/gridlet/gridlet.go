// Package gridlet holds the applications whose jobs are cut into gridlets: two built-in kernels, and
// any program that reads one file and writes another. Their results are real bytes, while the time
// that they take comes from a cost model.
package gridlet

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"idlewild/workloads/units"
)

// Result is a gridlet's output, in the smallest fragments that can be computed apart.
type Result [][]byte

// Digest tells results apart.
func (r Result) Digest() (digest uint64) {
	for _, fragment := range r {
		digest = xxh3.HashSeed(fragment, digest+1)
	}
	return digest
}

// Application is what a peer has installed. Its methods do no I/O, depend on their arguments alone,
// and may be called from several goroutines. Callers must not change the bytes that they return.
type Application interface {
	// Split returns the inputs of a job's gridlets. Each variant is another job of the same size.
	Split(variant uint64) [][]byte
	// Fragments returns how many fragments the result for an input has.
	Fragments(input []byte) int
	// Compute returns one of them, and Cost the work that it takes.
	Compute(input []byte, fragment int) []byte
	Cost(input []byte, fragment int) units.Work
	// Merge builds a job's output from its gridlets' results, which may be corrupt.
	Merge(results []Result) ([]byte, error)
	// Local returns the output of a job that one machine runs alone.
	Local(variant uint64) ([]byte, error)
	// Extension is that of the output's file name, without the dot.
	Extension() string
}

// Run computes a whole gridlet.
func Run(app Application, input []byte) Result {
	result := make(Result, app.Fragments(input))
	for i := range result {
		result[i] = app.Compute(input, i)
	}
	return result
}

// Cost returns the work of a whole gridlet.
func Cost(app Application, input []byte) (work units.Work) {
	for i := range app.Fragments(input) {
		work += app.Cost(input, i)
	}
	return work
}

// Shape is the size of a kernel's jobs.
type Shape struct {
	Gridlets int
	// PerGridlet is the number of fragments in each, and Work its mean cost.
	PerGridlet int
	Work       units.Work
}

// stretch is a kernel's input: a run of the fragments of one job.
type stretch struct {
	variant      uint64
	first, count int
}

func (s stretch) encode() []byte {
	input := binary.LittleEndian.AppendUint64(make([]byte, 0, 16), s.variant)
	input = binary.LittleEndian.AppendUint32(input, uint32(s.first))
	return binary.LittleEndian.AppendUint32(input, uint32(s.count))
}

func decode(input []byte) stretch {
	return stretch{
		variant: binary.LittleEndian.Uint64(input),
		first:   int(binary.LittleEndian.Uint32(input[8:])), count: int(binary.LittleEndian.Uint32(input[12:])),
	}
}

// kernel is what the built-in applications share.
type kernel struct{ Shape }

func (k kernel) total() int { return k.Gridlets * k.PerGridlet }

func (k kernel) Split(variant uint64) [][]byte {
	inputs := make([][]byte, k.Gridlets)
	for i := range inputs {
		inputs[i] = stretch{variant, i * k.PerGridlet, k.PerGridlet}.encode()
	}
	return inputs
}

func (kernel) Fragments(input []byte) int { return decode(input).count }

// whole runs a job as a single gridlet.
func (k kernel) whole(app Application, variant uint64) ([]byte, error) {
	return app.Merge([]Result{Run(app, stretch{variant, 0, k.total()}.encode())})
}
