package results

import "cmp"

// Search is the longest run that a search found.
type Search struct {
	// Longest is a lower bound on the worst case. It is inf if the run deadlocks, or goes round a loop that adds time.
	Longest Number `json:"longest"`
	Steps   uint64 `json:"steps"` // the daemon's choices in the run
	End     Ending `json:"end"`   // Capped if the effort ran out first
	Effort  uint64 `json:"effort"`
	// From is the run's first configuration, and Schedule its steps. Both are empty if they are too long for a command line.
	From     string `json:"from,omitzero"`
	Schedule string `json:"schedule,omitzero"`
}

// Longest returns the time of the longest run that a search found, which is absent if there was no search.
func (p Point) Longest() Number { return cmp.Or(p.Search, &Search{}).Longest }

const longestNote = "The longest run found is a lower bound on the worst case."

func longestField() field[Point] {
	return shown("longest", func(p Point) Cell { return NumberCell(p.Longest()).withDigits(maxDigits) })
}

// SearchTable returns the table of `settle search`: a row for each point, all of which must have been searched.
// replay, if not nil, gives the command that plays a point's run again.
func SearchTable(points []Point, replay func(Point) string) Table {
	fields := []field[Point]{
		setting("effort", func(p Point) Cell { return CountCell(p.Search.Effort) }),
		longestField(),
		shown("end", func(p Point) Cell { return TextCell(string(p.Search.End)) }),
		detail("steps", func(p Point) Cell { return CountCell(p.Search.Steps) }),
	}
	if replay != nil {
		fields = append(fields, detail("replay", func(p Point) Cell { return TextCell(replay(p)) }))
	}
	t := pointTable(points, fields...)
	t.Notes = append(t.Notes, longestNote)
	for _, p := range points {
		t.noteIf(p.Search.End == Capped, "Where the end is capped, the run was cut short before it settled.")
	}
	return t
}
