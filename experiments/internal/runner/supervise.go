package runner

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
)

// supervise runs work, which may be a user's code. A panic becomes an error with its stack. Once
// ctx is done, work has grace to return, and is then left behind: the process is about to end.
func supervise[T any](ctx context.Context, grace time.Duration, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		var out outcome
		defer func() {
			if cause := recover(); cause != nil {
				out.err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
			done <- out
		}()
		out.value, out.err = work()
	}()
	select {
	case out := <-done:
		return out.value, out.err
	case <-ctx.Done():
	}
	select {
	case out := <-done:
		return out.value, out.err
	case <-time.After(grace):
		return *new(T), ctx.Err()
	}
}
