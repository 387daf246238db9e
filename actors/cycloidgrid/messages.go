package cycloidgrid

import (
	"time"

	"idlewild/actors"
	"idlewild/actors/overlay"
	"idlewild/actors/overlay/vivaldi"
	"idlewild/workloads/hosts"
	"idlewild/workloads/jobs"
	"idlewild/workloads/units"
)

// station is what it takes to estimate the delay to a peer.
type station struct {
	overlay.Contact
	Place    vivaldi.Coordinate
	Up, Down units.Bandwidth
}

// record is a host's entry in an index.
type record struct {
	station
	Capacity     units.Capacity
	Memory, Disk units.Size
	OS           hosts.OS
	Vendor       hosts.Vendor
	load
	// Tickets counts the offers of this host that one reporter has made since the last refresh.
	Tickets int
}

// load is a host's unfinished jobs: their number, and the time that they will run.
type load struct {
	Queue   int
	Backlog time.Duration
}

type ping struct{}

// ack carries the sender's coordinate, so that each exchange is a sample for Vivaldi.
type ack struct {
	Accepted bool
	Place    vivaldi.Coordinate
}

// The messages within a cluster. Keeper is the peer that was last known to own the directory.
type (
	enlist  struct{ Record record }
	welcome struct{ Accepted, AsReplica bool }

	poll   struct{ Keeper actors.Addr }
	status struct {
		ack
		load
	}

	// The first snapshot of an election's winner is also the paper's election end message.
	snapshot struct {
		Keeper    actors.Addr
		Reporters []station
		Records   []record
		Blacklist []actors.Addr
	}

	electionStart struct{}
	objection     struct{ Outranks bool }

	deny struct{ Primary actors.Addr }
)

// The messages of discovery.
type (
	submit struct {
		Asker  actors.Caller[shortlist]
		Client station
		Needs  jobs.Needs
		Work   units.Work
		Input  units.Size
		// Shunned are the clusters whose offers have failed this job.
		Shunned []Cluster
		// Passed says that a reporter has handed the request on.
		Passed bool
	}

	query struct {
		Needs jobs.Needs
		// Forecast is set under the policy Sampled.
		Forecast *forecast
	}
	answer struct {
		ack
		// Digest stands for the hosts in the index that the offers come from.
		Digest uint64
		Offers []offer
	}
	// offer has the host's rank as its Score, or under Sampled the predicted seconds until it is done.
	offer struct {
		Host    station
		Cluster Cluster
		Score   float64
	}

	shortlist struct {
		// Candidates has the best offer first.
		Candidates []candidate
		// Complete says that the directory, and each cluster that was asked, has answered.
		Complete bool
	}
	candidate struct {
		offer
		// Delay is that from the injection node, where the policy counts it.
		Delay time.Duration
	}

	// survey follows the route that an input would take, and sums the delays of its legs.
	survey struct {
		Asker        actors.Caller[estimate]
		From, Target station
		Work         units.Work
		Input        units.Size
		Legs         int
		Sum          time.Duration
	}
	estimate struct{ Time time.Duration }
)

// The messages between a client and its job's host.
type (
	assign struct {
		Attempt  Attempt
		Work     units.Work
		HasInput bool
	}
	heartbeat struct{ Attempt Attempt }
	progress  struct {
		Stage stage
		Place vivaldi.Coordinate
	}
	result struct{ Attempt Attempt }

	// greeting asks for the station of the peer that a parcel is about to go to.
	greeting struct{}
	// parcel comes with an input file.
	parcel struct {
		Receipt actors.Caller[ack]
		Attempt Attempt
		Client  actors.Addr
		Target  overlay.Contact
		Size    units.Size
	}
	// carrying tells a client that its input is still on the way.
	carrying struct{ Attempt Attempt }
)
