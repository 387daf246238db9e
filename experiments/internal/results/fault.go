package results

// Fault is what one of a scenario's faults did.
type Fault struct {
	// Kind is the fault's key in the scenario, such as "crash" or "partition".
	Kind string  `json:"kind"`
	AtS  float64 `json:"at_s"`
	// UntilS is AtS for a fault that takes no time.
	UntilS float64 `json:"until_s"`
}
