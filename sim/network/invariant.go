package network

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/settle/sim/input"
)

// CheckInvariant returns an error if c breaks the invariant. what names c in the message.
func (s *System) CheckInvariant(c Config, what string) error {
	if s.NewEvaluator().Invariant(c) {
		return nil
	}
	return fmt.Errorf("%s breaks %s", what, cmp.Or(s.InvariantName, "the invariant"))
}

// Breach returns the error for a step that breaks the invariant, in which the given rules fired.
func (s *System) Breach(rules []int, from, to Config) error {
	var names []string
	for _, rule := range slices.Compact(slices.Sorted(slices.Values(rules))) {
		names = append(names, s.Rules[rule].Name)
	}
	step := fmt.Sprintf("rule %s: the step from '%s' to '%s'", strings.Join(names, " with "), s.FormatConfig(from),
		s.FormatConfig(to))
	return &input.Error{File: s.File, Line: s.Rules[slices.Min(rules)].Line, Err: s.CheckInvariant(to, step)}
}
