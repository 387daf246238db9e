//go:build !linux

package crew

import "runtime"

func offerCore() { runtime.Gosched() }
