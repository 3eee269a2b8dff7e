package results

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// CheckTable returns the table of `settle check`: a row for each check. A quantity
// other than the mean gets a column of its own name.
func CheckTable(checks []Check) Table {
	fields := []field[Check]{
		shown("claimed", func(c Check) Cell { return cmp.Or(ValueCell(c.Printed), c.exactCell(c.Claimed)) }),
	}
	if slices.ContainsFunc(checks, func(c Check) bool { return c.ClaimedStdErr.Exists() }) {
		fields = append(fields, shown("claimed_stderr", func(c Check) Cell { return NumberCell(c.ClaimedStdErr) }))
	}
	mean := "mean"
	if len(checks) > 0 && checks[0].Tail {
		mean = "survival"
	}
	fields = append(fields,
		shown(mean, func(c Check) Cell { return meanCell(c.Mean, c.StdErr, c.LowerBound) }),
		shown("stderr", func(c Check) Cell { return cellIf(!c.LowerBound, estimateCell(c.StdErr, c.StdErr)) }),
		shown("exact_"+mean, func(c Check) Cell { return c.exactCell(c.ExactMean) }),
	)
	for _, q := range []Quantity{Variance, MaxMean, WorstCase} {
		if slices.ContainsFunc(checks, func(c Check) bool { return c.Of == q }) {
			fields = append(fields, shown(string(q), func(c Check) Cell {
				return cellIf(c.Of == q, c.exactCell(c.Value))
			}))
		}
	}
	if slices.ContainsFunc(checks, func(c Check) bool { return c.Longest.Exists() }) {
		fields = append(fields, shown("longest", func(c Check) Cell { return NumberCell(c.Longest).withDigits(maxDigits) }))
	}
	t := pointTable(checks, append(fields,
		shown("verdict", func(c Check) Cell { return TextCell(string(c.Verdict)) }),
		shown("method", func(c Check) Cell { return TextCell(c.Method) }),
		shown("detectable", func(c Check) Cell { return NumberCell(c.Detectable.statistic()).as(percentKind) }),
		shown("note", func(c Check) Cell { return TextCell(c.Note) }),
	)...)
	for _, c := range checks {
		t.noteIf(c.LowerBound, lowerBoundNote)
	}
	return t
}

// exactCell holds n, with enough digits to show how a claim that fails differs from the truth.
func (c Check) exactCell(n Number) Cell {
	digits := float64(defaultDigits)
	if gap := math.Abs(c.Claimed.Log10() - cmp.Or(c.Value, c.ExactMean).Log10()); c.Verdict == Differs && gap > 0 {
		digits = min(maxDigits, max(digits, 2-math.Log10(gap)))
	}
	return NumberCell(n).withDigits(int(digits))
}

// VerifyTable returns the table of `settle verify`: a row for each verification.
// A cell that was out of reach is empty, and is named in the last column.
func VerifyTable(verifications []Verification) Table {
	truth := func(b *bool) Cell { return cellIf(b != nil, BoolCell(b != nil && *b)) }
	names := func(list []string) Cell { return TextCell(strings.Join(list, " ")) }
	t := pointTable(verifications,
		shown("configurations", func(v Verification) Cell { return bigCountCell(v.Configurations) }),
		shown("legitimate", func(v Verification) Cell { return bigCountCell(v.Legitimate) }),
		shown("deadlocks", func(v Verification) Cell { return bigCountCell(v.Deadlocks) }),
		shown("closed", func(v Verification) Cell { return truth(v.Closed) }),
		shown("converges", func(v Verification) Cell { return TextCell(string(v.Converges)) }),
		shown("against", func(v Verification) Cell { return TextCell(string(v.Against)) }),
		shown("silent", func(v Verification) Cell { return truth(v.Silent) }),
		shown("placements_reached", func(v Verification) Cell { return bigCountCell(v.PlacementsReached) }),
		shown("placements", func(v Verification) Cell { return bigCountCell(v.Placements) }),
		shown("holds", func(v Verification) Cell { return names(v.propertiesThat(true)) }),
		shown("fails", func(v Verification) Cell { return names(v.propertiesThat(false)) }),
		shown("unknown", func(v Verification) Cell { return names(v.unknown()) }),
	)
	for _, v := range verifications {
		t.noteIf(v.unknown() != nil,
			"What is named under unknown was not verified.")
	}
	return t
}

// ClaimTable returns a row for each claim, without its evidence.
func ClaimTable(claims []Claim) Table {
	return tableOf(claims,
		shown("claim", func(c Claim) Cell { return TextCell(c.Name) }),
		shown("outcome", func(c Claim) Cell { return TextCell(string(c.Outcome)) }),
		shown("as_expected", func(c Claim) Cell { return cellIf(c.Outcome != Undecided, BoolCell(!c.Unexpected())) }),
		shown("method", func(c Claim) Cell { return TextCell(c.Method) }),
		detail("statement", func(c Claim) Cell { return TextCell(c.Statement) }),
		detail("source", func(c Claim) Cell { return TextCell(c.Source) }),
		shown("finding", func(c Claim) Cell { return TextCell(c.Finding) }),
	)
}
