package input

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// Figure is a number as a table prints it, perhaps with an uncertainty.
type Figure struct {
	Decimal
	Uncertainty *Decimal // nil if none is printed
}

const exponent = `(?:[eE][-+]?\d+)`

var (
	numberPattern = lazyPattern(`^[-+]?[.,]?\d[\d.,]*(` + exponent + `| */ *\d+| ?%)?$`)
	// doubtfulPattern matches a number such as 1,143, whose comma may mark thousands or decimals.
	doubtfulPattern = lazyPattern(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	// groupedPattern matches digits in threes, and then the rest of the number.
	groupedPattern = lazyPattern(`^([-+]?[1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?:[ '’_]\d{3})+))` +
		`([.,]\d*)?(` + exponent + `|%)?$`)
	powerPattern = lazyPattern(`(^|(?:[×xX*·⋅]|\\times|\\cdot) *)10 *(?:(?:\^|\*\*) *[{(]?([-+]?\d+)[})]?|([⁺⁻]?[⁰¹²³⁴-⁹]+))`)
	// The parts of these two are the value, the uncertainty and a power of ten that both share.
	plusMinusPattern = lazyPattern(`^(?:\(([^()±]+)±([^()±]+)\) *(` + exponent + `)` +
		`|([^()±]+)±([^()±]+)|([^()±]+)\( *±([^()±]+)\))$`)
	bracketPattern = lazyPattern(`^([^()]+)\(([\d.,]+)\)(` + exponent + `)?$`)

	signs        = strings.NewReplacer("+/-", "±", "+-", "±", `\pm`, "±", "{,}", ",", `\,`, "", "$", "")
	superscripts = strings.NewReplacer("⁺", "+", "⁻", "-", "⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4",
		"⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")
)

// printed is a cell cut into the parts of a figure, with powers of ten spelt as in 1e5.
type printed struct {
	value, uncertainty, power string
	inLastDigits              bool // as in 24.34(2)
}

func cutFigure(cell string) printed {
	cell = signs.Replace(plainNumber(cell))
	if strings.Contains(cell, "10") {
		cell = powerPattern().ReplaceAllStringFunc(cell, func(power string) string {
			m := powerPattern().FindStringSubmatch(power)
			if m[1] == "" {
				return "1e" + m[2] + superscripts.Replace(m[3])
			}
			return "e" + m[2] + superscripts.Replace(m[3])
		})
		cell = strings.ReplaceAll(cell, " e", "e")
	}
	if !strings.ContainsAny(cell, "±(") {
		return printed{value: cell}
	}
	trim := strings.TrimSpace
	if m := plusMinusPattern().FindStringSubmatch(cell); m != nil {
		return printed{trim(m[1] + m[4] + m[6]), trim(m[2] + m[5] + m[7]), m[3], false}
	}
	if m := bracketPattern().FindStringSubmatch(cell); m != nil {
		return printed{trim(m[1]), m[2], m[3], !strings.ContainsAny(m[2], ".,")}
	}
	return printed{value: cell}
}

// IsFigure reports whether a cell has the look of a number, with or without an uncertainty.
func IsFigure(cell string) bool {
	value := cutFigure(cell).value
	return numberPattern().MatchString(value) || groupedPattern().MatchString(value)
}

// grouping returns a number without the marks between its thousands, and that mark.
// The mark is "" if the number has none, or is as doubtful as 1,143.
func grouping(number string) (plain, mark string) {
	m := groupedPattern().FindStringSubmatch(number)
	if m == nil {
		return number, ""
	}
	mark = string([]rune(strings.TrimLeft(m[1], "+-0123456789"))[0])
	if strings.HasPrefix(m[2], mark) || m[2] == "" && strings.Count(m[1], ".")+strings.Count(m[1], ",") == 1 {
		return number, ""
	}
	return strings.NewReplacer(mark, "", " ", "", "'", "", "’", "", "_", "").Replace(m[1]) + m[2] + m[3], mark
}

// noteMarks records whether points and commas mark decimals or thousands, if the cell makes that certain.
func (s *Sheet) noteMarks(cell string) {
	figure := cutFigure(cell)
	for _, number := range []string{figure.value, figure.uncertainty} {
		plain, grouper := grouping(number)
		if !strings.Contains(s.groupers, grouper) {
			s.groupers += grouper
		}
		if strings.Count(plain, ".")+strings.Count(plain, ",") != 1 || !numberPattern().MatchString(plain) ||
			doubtfulPattern().MatchString(plain) {
			continue
		}
		if mark := plain[strings.IndexAny(plain, ".,"):][:1]; !strings.Contains(s.marks, mark) {
			s.marks += mark
		}
	}
}

// decimal reads one number of a figure, times a power of ten such as "e5" or "".
func (s *Sheet) decimal(number, power string) (Decimal, error) {
	if doubtfulPattern().MatchString(number) {
		mark := number[len(number)-4:][:1]
		whole := strings.Replace(number, mark, "", 1)
		switch {
		case s.marks == mark && !strings.Contains(s.groupers, mark): // other cells have this decimal mark
		case mark == "." && s.marks == "" && (s.groupers == "," || s.groupers == "" && !s.UsesSemicolons()):
		case !strings.Contains(s.marks, mark) && (strings.Contains(s.groupers, mark) || s.marks == "." && !s.UsesSemicolons()):
			number = whole
		default:
			return Decimal{}, fmt.Errorf("%q may have a decimal mark or a thousands separator; write %s or %se0",
				number, whole, strings.Replace(number, mark, ".", 1))
		}
	}
	number, _ = grouping(number)
	if numberPattern().MatchString(number) {
		if strings.Count(number, ",") == 1 && !strings.Contains(number, ".") {
			number = strings.Replace(number, ",", ".", 1)
		}
		if percent, ok := strings.CutSuffix(number, "%"); ok {
			number = strings.TrimSpace(percent) + "e-2"
		}
	}
	return ParseNumber(number + power)
}

// Figure reads a cell as ParseNumber does, and also takes a decimal comma, a per cent sign, thousands
// separators, a power of ten as in 1.2×10^5, and an uncertainty as in 24.34 ± 0.02 or 24.34(2).
// It refuses a cell such as 1,143 unless the rest of the sheet shows what its mark is.
func (s *Sheet) Figure(row Row, column int) (Figure, error) {
	figure, err := s.figure(row.Cells[column])
	if err != nil {
		return figure, s.CellErrorf(row, column, "%w", err)
	}
	return figure, nil
}

func (s *Sheet) figure(cell string) (figure Figure, err error) {
	if cell == "" {
		return figure, errors.New("the cell is empty, and needs a number")
	}
	p := cutFigure(cell)
	if !IsFigure(cell) {
		return figure, fmt.Errorf("%.60q is not a number such as 3, -0.5, 1/3, 1,142.9 or 1.2×10^5", cell)
	}
	if figure.Decimal, err = s.decimal(p.value, p.power); err != nil || p.uncertainty == "" {
		return figure, err
	}
	uncertainty, err := s.decimal(p.uncertainty, p.power)
	hasPower := func(number string) bool { return strings.ContainsAny(number, "eE") }
	switch {
	case err != nil || uncertainty.Value.Sign() < 0:
		return figure, fmt.Errorf("the uncertainty of %q is not a number from 0 up, as in 24.34 ± 0.02", cell)
	case figure.Unit.Sign() == 0:
		return figure, fmt.Errorf("%q is a fraction, which is exact and has no uncertainty", cell)
	case p.inLastDigits:
		digits, _ := new(big.Rat).SetString(strings.TrimLeft(p.uncertainty, "0") + ".0")
		uncertainty = Decimal{Value: digits.Mul(digits, figure.Unit), Unit: figure.Unit}
	case strings.HasSuffix(p.uncertainty, "%") && !strings.HasSuffix(p.value, "%"):
		size := new(big.Rat).Abs(figure.Value)
		uncertainty = Decimal{Value: new(big.Rat).Mul(uncertainty.Value, size), Unit: size.Mul(size, uncertainty.Unit)}
	case hasPower(p.uncertainty) && !hasPower(p.value) && uncertainty.Value.Cmp(figure.Value) > 0:
		return figure, fmt.Errorf("in %q the power of ten may belong to both numbers; use brackets, as in (1.2 ± 0.1)×10^5",
			cell)
	}
	figure.Uncertainty = &uncertainty
	return figure, nil
}

// Number reads a cell as Figure does, but refuses an uncertainty.
func (s *Sheet) Number(row Row, column int) (Decimal, error) {
	figure, err := s.Figure(row, column)
	if err == nil && figure.Uncertainty != nil {
		err = s.CellErrorf(row, column, "%q has an uncertainty, and a plain number is needed here", row.Cells[column])
	}
	return figure.Decimal, err
}

// Intended returns the value that a program had in mind when it printed a float64 in NumPy's
// %.18e: 3/10 for 2.999999999999999889e-01. Any other number keeps its value.
func (d Decimal) Intended() *big.Rat {
	if x, _ := d.Value.Float64(); strconv.FormatFloat(x, 'e', 18, 64) == d.Text {
		if short, err := ParseNumber(strconv.FormatFloat(x, 'e', -1, 64)); err == nil {
			return short.Value
		}
	}
	return d.Value
}
