package model

import (
	"cmp"

	"example.org/settle/bench/internal/refusal"
)

const (
	// traceSteps is a trace's default cap.
	traceSteps = 10_000
	// maxTraceValues is the most states or throws, over all its steps, that a trace can hold.
	maxTraceValues = 10_000_000
)

// TraceCap returns the cap of a trace whose steps hold the given number of values, or refuses one that is too long.
func TraceCap(maxSteps uint64, values int) (uint64, error) {
	room := uint64(maxTraceValues / values)
	if room == 0 || maxSteps > room {
		return 0, refusal.Errorf("a trace can hold %d values, which is %d steps of this size", maxTraceValues, room)
	}
	return cmp.Or(maxSteps, min(traceSteps, room)), nil
}
