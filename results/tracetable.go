package results

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// TraceTable returns a row for each configuration of a protocol, with the states as
// a starting configuration is written, or for each round of a game. Processes and players count from 0.
func TraceTable(trace Trace) Table {
	t := protocolTraceTable(trace)
	if len(trace.Hands) > 0 {
		t = gameTraceTable(trace)
	}
	t.Notes = []string{trace.Summary()}
	t.noteIf(trace.Skipped > 0, "The first "+counted(trace.Skipped, "step")+" were played and checked, but are too many to show.")
	if trace.Adversary != nil {
		t.Notes = append(t.Notes, trace.Adversary.Note())
	}
	if names := trace.NamesNote(); names != "" {
		t.Notes = append(t.Notes, names)
	}
	return t
}

// names returns what the graph's file calls the processes, in quotes where a list would be ambiguous without.
func (t Trace) names() (names []string) {
	if t.Graph == nil {
		return nil
	}
	for _, name := range t.Graph.Names {
		if quoted := strconv.Quote(name); strings.ContainsAny(name, ", =") || len(quoted) != len(name)+2 {
			name = quoted
		}
		names = append(names, name)
	}
	return names
}

// NamesNote says in a sentence what the graph's file calls the processes. It is empty if it calls them by their numbers.
func (t Trace) NamesNote() string {
	const most = 200
	names := t.names()
	if len(names) == 0 {
		return ""
	}
	for j := range names {
		names[j] = fmt.Sprintf("%d = %s", j, names[j])
	}
	if len(names) > most {
		names = append(names[:most], "and more, which the CSV lists")
	}
	return "The processes are " + strings.Join(names, ", ") + "."
}

// Summary says in a sentence how the trace ends.
func (t Trace) Summary() string {
	length := counted(t.Skipped+max(len(t.Steps)-1, 0), "step")
	if len(t.Hands) > 0 {
		length = counted(len(t.Rounds), "round")
	}
	switch t.End {
	case Settled:
		return "Settled after " + length + "."
	case Deadlocked:
		return "Deadlock after " + length + ": no process is privileged."
	case Loops:
		return fmt.Sprintf("After %s it is back at step %d, and can loop for ever.", length, t.Skipped+t.LoopStart)
	case Escaped:
		return "Left the legitimate set after " + length + "."
	}
	return "Not settled after " + length + "."
}

func protocolTraceTable(trace Trace) Table {
	t := Table{Columns: Columns("step", "time")}
	closing := Columns("legitimate", "privileged", "fired")
	var names []Cell // one cell, or none
	if list := trace.names(); len(list) > 0 {
		closing, names = append(closing, Column{Name: "names", Detail: true}), []Cell{TextCell(strings.Join(list, ","))}
	}
	for _, name := range trace.Variables {
		if slices.ContainsFunc(slices.Concat(t.Columns, closing), func(c Column) bool { return c.Name == name }) {
			name = "state_" + name
		}
		t.Columns = append(t.Columns, Column{Name: name})
	}
	t.Columns = append(t.Columns, closing...)
	var privileged Cell
	var values []string
	for i, step := range trace.Steps {
		if i == 0 || !slices.Equal(step.Privileged, trace.Steps[i-1].Privileged) {
			privileged = listCell(step.Privileged, strconv.Itoa)
		}
		row := []Cell{CountCell(uint64(trace.Skipped + i)), CountCell(step.Time)}
		for v := range trace.Variables {
			values = values[:0]
			for j := v; j < len(step.State); j += len(trace.Variables) {
				values = append(values, trace.Spell(v, step.State[j]))
			}
			row = append(row, TextCell(strings.Join(values, ",")))
		}
		fired := listCell(step.Fired, func(f *Firing) string { return strconv.Itoa(f.Process) + ":" + f.Rule })
		row = append(row, BoolCell(step.Legitimate), privileged, fired)
		t.Rows = append(t.Rows, append(row, names...))
	}
	return t
}

func gameTraceTable(trace Trace) Table {
	t := Table{Columns: Columns("round", "players", "throws", "left")}
	elects := slices.ContainsFunc(trace.Rounds, func(r Round) bool { return r.Elected != nil })
	if elects {
		t.Columns = append(t.Columns, Column{Name: "elected"})
	}
	timed := slices.ContainsFunc(trace.Rounds, func(r Round) bool { return r.Time > 0 })
	if timed {
		t.Columns = append(t.Columns, Column{Name: "time"})
	}
	for i, round := range trace.Rounds {
		var throws []string
		for player, hand := range round.Throws {
			if hand >= 0 && hand < len(trace.Hands) {
				throws = append(throws, fmt.Sprintf("%d:%s", player, trace.Hands[hand]))
			}
		}
		left := listCell(round.Left, strconv.Itoa)
		if len(round.Left) == 0 {
			left = TextCell("nobody")
		}
		row := []Cell{CountCell(uint64(i + 1)), CountCell(uint64(len(throws))), TextCell(strings.Join(throws, " ")), left}
		if elects {
			row = append(row, listCell(round.Elected, strconv.Itoa))
		}
		if timed {
			row = append(row, CountCell(round.Time))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func listCell[T any](items []T, spell func(T) string) Cell {
	return TextCell(joined(items, " ", spell))
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
