package setting

// Or returns the value of an optional setting, or derived if it was not given.
func Or[T any](given *T, derived T) T {
	if given == nil {
		return derived
	}
	return *given
}
