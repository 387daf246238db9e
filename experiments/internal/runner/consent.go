package runner

import "context"

type execConsent struct{}

// AllowExec returns a context under which kinds may start the programs that a scenario names.
// Consent travels apart from the scenario, so that no file can give it.
func AllowExec(ctx context.Context) context.Context {
	return context.WithValue(ctx, execConsent{}, true)
}

// ExecAllowed reports whether ctx comes from [AllowExec].
func ExecAllowed(ctx context.Context) bool { return ctx.Value(execConsent{}) != nil }
