package layout

import (
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"

	"example.org/settle/plots/internal/picture"
	"example.org/settle/plots/internal/typeset"
	"example.org/settle/results"
)

// maxTicks is the most steps that an axis is divided into. Sparser ticks are tried until their labels fit.
const maxTicks = 12

// tickChoices yields sets of ticks for the axis, densest first. Labels are
// markup, and a tick with none is a minor one.
func (a *Axis) tickChoices() iter.Seq[[]plot.Tick] {
	switch {
	case a.Names != nil:
		return a.nominalTicks
	case a.Log && a.Max-a.Min < 0.65:
		return a.narrowLogTicks
	case a.Log:
		return a.logTicks
	}
	return a.linearTicks
}

// roundSteps yields 1, 2 and 5 times powers of ten, from the first that is at least low until one passes high.
func roundSteps(low, high float64) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		for power := int(math.Floor(math.Log10(low))); ; power++ {
			for _, digit := range []float64{1, 2, 5} {
				if step := digit * math.Pow10(power); step >= low && (!yield(step) || step > high) {
					return
				}
			}
		}
	}
}

// multiples returns the multiples of a step from low to high.
func multiples(step, low, high float64) (values []float64) {
	for i := math.Ceil(low/step - 1e-9); i*step <= high+step*1e-9; i++ {
		values = append(values, i*step)
	}
	return values
}

// evenTicks yields ticks at round numbers from low to high, each labelled as itself times 10^power.
func evenTicks(low, high, finest float64, power int) iter.Seq[[]plot.Tick] {
	return func(yield func([]plot.Tick) bool) {
		for step := range roundSteps(max((high-low)/maxTicks, finest), high-low) {
			var ticks []plot.Tick
			for _, value := range multiples(step, low, high) {
				ticks = append(ticks, plot.Tick{Value: value, Label: tickLabel(value, step, max(-low, high), power)})
			}
			if !yield(ticks) {
				return
			}
		}
	}
}

func (a *Axis) linearTicks(yield func([]plot.Tick) bool) {
	finest := 0.0
	if a.Integer {
		finest = 1
	}
	evenTicks(a.Min, a.Max, finest, 0)(yield)
}

// narrowLogTicks puts ticks at round numbers on a log axis that is too short to hold powers of ten.
func (a *Axis) narrowLogTicks(yield func([]plot.Tick) bool) {
	power, finest := math.Floor(a.Min), 0.0
	if a.Integer {
		finest = math.Pow(10, -power)
	}
	for ticks := range evenTicks(math.Pow(10, a.Min-power), math.Pow(10, a.Max-power), finest, int(power)) {
		for i := range ticks {
			ticks[i].Value = math.Log10(ticks[i].Value) + power
		}
		if !yield(ticks) {
			return
		}
	}
}

// decadeTicks has a tick at each digit times a power of ten, and labels those of the given digits.
func (a *Axis) decadeTicks(labelled string) (ticks []plot.Tick) {
	for power := math.Floor(a.Min); power <= a.Max; power++ {
		for digit := 1; digit <= 9; digit++ {
			tick := plot.Tick{Value: power + math.Log10(float64(digit))}
			if tick.Value < a.Min || tick.Value > a.Max || a.Integer && power < 0 {
				continue
			}
			if strings.Contains(labelled, strconv.Itoa(digit)) {
				tick.Label = a.powerLabel(digit, int(power))
			}
			ticks = append(ticks, tick)
		}
	}
	return ticks
}

// logTicks labels some multiples of each power of ten while the axis spans few decades, and then only powers.
func (a *Axis) logTicks(yield func([]plot.Tick) bool) {
	decades := a.Max - a.Min
	for _, digits := range []string{"12357", "125", "13", "1"} {
		suits := decades <= 1.1 || decades <= 3 && digits != "12357" || decades < 7.5 && digits == "1"
		if suits && !yield(a.decadeTicks(digits)) {
			return
		}
	}
	for step := range roundSteps(max(1, (a.Max-a.Min)/maxTicks), a.Max-a.Min) {
		var ticks []plot.Tick
		for _, power := range multiples(step, a.Min, a.Max) {
			ticks = append(ticks, plot.Tick{Value: power, Label: a.powerLabel(1, int(power))})
		}
		if !yield(ticks) {
			return
		}
	}
}

// nominalTicks labels every name, then every second one, and so on.
func (a *Axis) nominalTicks(yield func([]plot.Tick) bool) {
	const mostNames = 64
	for stride := 1 + len(a.Names)/mostNames; stride <= len(a.Names); stride += 1 + stride/4 {
		var ticks []plot.Tick
		for i := 0; i < len(a.Names); i += stride {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: a.Names[i]})
		}
		if !yield(ticks) {
			return
		}
	}
}

// powerLabel writes digit·10^power in plain digits if those are short all along the axis.
func (a *Axis) powerLabel(digit, power int) string {
	switch {
	case a.Min > -3 && a.Max < 4:
		return picture.Decimal(float64(digit)*math.Pow10(power), 3)
	case digit == 1:
		return fmt.Sprintf("10^{%d}", power)
	}
	return fmt.Sprintf("%d×10^{%d}", digit, power)
}

// tickLabel writes value·10^power to the last digit of the step, in the form that suits the largest label.
func tickLabel(value, step, largest float64, power int) string {
	if value == 0 {
		return "0"
	}
	decade := func(x float64) int { return int(math.Floor(math.Log10(x) + 1e-9)) }
	if top := decade(largest) + power; top >= -4 && top < 6 {
		return typeset.Minus(strconv.FormatFloat(value*math.Pow10(power), 'f', max(0, -decade(step)-power), 64))
	}
	own := decade(math.Abs(value))
	return typeset.NumberMarkup(results.Rounded{Digits: picture.Decimal(value/math.Pow10(own), own-decade(step)),
		Power: own + power})
}
