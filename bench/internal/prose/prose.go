// Package prose spells numbers and times in messages.
package prose

import (
	"fmt"
	"strconv"
)

// Count returns "1 point" or "2 points".
func Count[N int | uint64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// TwoDigits rounds to two significant digits, and uses an exponent only from a million up.
func TwoDigits(x float64) string {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.2g", x), 64)
	return fmt.Sprintf("%.6g", rounded)
}

// LongestTime is the most seconds that [Seconds] spells out. A longer time may have been cut off to fit a float64.
const LongestTime = 1e290

// Seconds spells a time of any length to two digits, in the unit that suits it.
func Seconds(seconds float64) string {
	const year = 365.25 * 86400
	if seconds > LongestTime {
		return "over 1e+280 years"
	}
	for _, unit := range []struct {
		name    string
		seconds float64
	}{{"years", year}, {"days", 86400}, {"hours", 3600}, {"minutes", 60}} {
		if seconds >= 2*unit.seconds {
			return TwoDigits(seconds/unit.seconds) + " " + unit.name
		}
	}
	return TwoDigits(seconds) + " seconds"
}
