package layout

import (
	"image/color"
	"testing"

	"example.org/settle/results"
)

func TestColoursReadInGrey(t *testing.T) {
	lightness := func(c color.Color) int { return int(color.GrayModel.Convert(c).(color.Gray).Y) }
	for _, palette := range []string{"colour", "grey"} {
		th := Theme{Style: results.Style{Palette: palette}}
		for i := range 7 {
			a, b := th.Pen(i, 8), th.Pen(i+1, 8)
			if gap := lightness(a.Colour) - lightness(b.Colour); max(gap, -gap) < 30 || a.Symbol == b.Symbol {
				t.Errorf("%s: series %d and %d look alike", palette, i, i+1)
			}
		}
		for i := range 8 {
			from, to := float64(i)/8, float64(i+1)/8
			if lightness(th.HeatRamp().at(from)) >= lightness(th.HeatRamp().at(to)) ||
				lightness(th.StateRamp().at(from)) <= lightness(th.StateRamp().at(to)) {
				t.Errorf("%s: a ramp turns back at %v", palette, from)
			}
		}
	}
}
