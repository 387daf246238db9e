package gridlet

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"math"

	"idlewild/workloads/gridlet/format"
	"idlewild/workloads/units"
)

// FileJob describes a job that passes the parts of a file through a program.
type FileJob struct {
	// Parts are valid files of the format In, and the program's outputs have the format Out.
	Parts   [][]byte
	In, Out *format.Descriptor
	// Program is nil for a job that only copies its parts.
	Program *Program
	// Work is the cost of the whole job. The parts share it by their size.
	Work units.Work
}

type recorded struct {
	FileJob
	size    int
	outputs map[[sha256.Size]byte][]byte
	merged  []byte
}

// Record runs the program once on each part, and returns an application that plays its outputs back.
// A program cannot be run on less than a gridlet, so each result is one fragment. All variants are
// the same job.
func (j FileJob) Record(ctx context.Context) (Application, error) {
	r := &recorded{FileJob: j, outputs: map[[sha256.Size]byte][]byte{}}
	results := make([]Result, len(j.Parts))
	for i, part := range j.Parts {
		r.size += len(part)
		key := sha256.Sum256(part)
		if _, known := r.outputs[key]; !known {
			output, err := j.Program.run(ctx, part, j.In.Extension, j.Out.Extension)
			if err != nil {
				return nil, fmt.Errorf("on gridlet %d of %d, %w", i+1, len(j.Parts), err)
			}
			r.outputs[key] = output
		}
		results[i] = Result{r.outputs[key]}
	}
	var err error
	r.merged, err = r.Merge(results)
	return r, err
}

func (r *recorded) Split(uint64) [][]byte { return r.Parts }

func (*recorded) Fragments([]byte) int { return 1 }

func (r *recorded) Compute(input []byte, _ int) []byte { return r.outputs[sha256.Sum256(input)] }

func (r *recorded) Cost(input []byte, _ int) units.Work {
	return units.Work(math.Ceil(float64(r.Work) * float64(len(input)) / float64(max(r.size, 1))))
}

func (r *recorded) Merge(results []Result) ([]byte, error) {
	outputs := make([][]byte, len(results))
	for i, result := range results {
		outputs[i] = bytes.Join(result, nil)
	}
	return r.Out.Merge(outputs)
}

func (r *recorded) Local(uint64) ([]byte, error) { return r.merged, nil }

func (r *recorded) Extension() string { return r.Out.Extension }
