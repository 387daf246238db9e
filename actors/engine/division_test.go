package engine_test

import (
	"bytes"
	"sync"
	"testing"

	"idlewild/actors/engine"
)

type pipe struct{ out, in chan []byte }

func newPipe() (a, b pipe) {
	a = pipe{make(chan []byte, 2), make(chan []byte, 2)}
	return a, pipe{a.in, a.out}
}

func (p pipe) Send(data []byte) error {
	p.out <- bytes.Clone(data)
	return nil
}

func (p pipe) Receive() ([]byte, error) { return <-p.in, nil }

// runDivided runs spec in the given number of parts, or as a whole with 0.
func runDivided(t *testing.T, spec engine.Spec, count int) *engine.Result {
	parts := make([]engine.Part, count)
	loop := spec
	for i := range parts {
		near, far := newPipe()
		loop.Parts = append(loop.Parts, near)
		parts[i] = engine.Part{Index: i, Loop: far, Parts: make([]engine.Link, count)}
		for j := range i {
			parts[i].Parts[j], parts[j].Parts[i] = newPipe()
		}
	}
	var serving sync.WaitGroup
	defer serving.Wait()
	for _, part := range parts {
		serving.Go(func() {
			if err := engine.Serve(t.Context(), spec, part); err != nil {
				t.Error(err)
			}
		})
	}
	return engine.Run(t.Context(), loop)
}
