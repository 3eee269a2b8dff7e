package results

import (
	"strings"
	"testing"
)

// Each pair is one point's figure, as amd64 and as arm64 computed it.
func TestStatisticsHideTheProcessorsRounding(t *testing.T) {
	for _, format := range []Format{CSV, JSON} {
		var printed [2]strings.Builder
		for i, x := range []float64{0.135360937409157, 0.135360937409159} {
			n := Float(x)
			c := Comparison{Z: n, Detectable: n, MeanP: n, DistributionP: n, Interval: Interval{Low: n, High: n}}
			for _, table := range []Table{RunTable([]Point{{Comparison: &c}}), CheckTable([]Check{{Detectable: n}})} {
				if err := table.Write(&printed[i], format); err != nil {
					t.Fatal(err)
				}
			}
		}
		if got := printed[0].String(); got != printed[1].String() || strings.Count(got, "0.1353609374") != 7 {
			t.Errorf("%s differs, or lacks ten digits:\n%s%s", format, got, &printed[1])
		}
	}
}
