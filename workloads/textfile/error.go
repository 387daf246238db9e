package textfile

import "strconv"

// Error is a fault in a user's file.
type Error struct {
	File string
	// Line counts from 1. It is 0 for a fault of the whole file.
	Line    int
	Problem string
	Remedy  string
}

func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place += ":" + strconv.Itoa(e.Line)
	}
	return place + ": " + e.Problem + "; " + e.Remedy
}
