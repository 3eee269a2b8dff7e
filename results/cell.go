package results

import (
	"encoding/json"
	"math/big"
	"strconv"

	"example.org/settle/results/internal/tablefmt"
)

// CellKind is the type of a Cell.
type CellKind string

// The kinds of cell. The zero Cell is empty.
const (
	textKind     CellKind = "text"
	boolKind     CellKind = "bool"
	digitsKind   CellKind = "digits"   // a number whose every digit is shown
	numberKind   CellKind = "number"   // a number that is rounded for people
	percentKind  CellKind = "percent"  // a share that people see in percent
	atLeastKind  CellKind = "at-least" // a lower bound, left empty in CSV and JSON
	fractionKind CellKind = "fraction"
)

// Cell is one value of a table. The functions named ...Cell make each kind.
type Cell struct {
	Kind  CellKind `json:"kind,omitzero"`
	Text  string   `json:"text,omitzero"`
	Value Number   `json:"value,omitzero"`
	// People see Value to the second digit of Error. Without one they see
	// Digits significant digits, six by default.
	Error  Number `json:"error,omitzero"`
	Digits int    `json:"digits,omitzero"`
}

// TextCell holds text, which stays text in every format.
func TextCell(text string) Cell { return cellOf(textKind, text) }

// ValueCell holds a value as the user typed it: a number if it is one, else text.
func ValueCell(typed string) Cell {
	if n, _ := ParseNumber(typed); n.IsFinite() && json.Valid([]byte(typed)) {
		return cellOf(digitsKind, typed)
	}
	return TextCell(typed)
}

// BoolCell holds true or false.
func BoolCell(b bool) Cell { return cellOf(boolKind, strconv.FormatBool(b)) }

// CountCell holds a count.
func CountCell(n uint64) Cell { return cellOf(digitsKind, strconv.FormatUint(n, 10)) }

// bigCountCell holds a count, and is empty for nil.
func bigCountCell(n *big.Int) Cell {
	if n == nil {
		return Cell{}
	}
	return cellOf(digitsKind, n.String())
}

// NumberCell holds an exact number, and is empty for an absent one.
func NumberCell(n Number) Cell { return estimateCell(n, Number{}) }

// estimateCell holds a number that people see rounded to the second digit of its standard error.
func estimateCell(n, stderr Number) Cell {
	if !n.Exists() {
		return Cell{}
	}
	return Cell{Kind: numberKind, Value: n, Error: stderr}
}

func cellOf(kind CellKind, text string) Cell {
	if text == "" {
		return Cell{}
	}
	return Cell{Kind: kind, Text: text}
}

// as returns the cell as another kind, unless it is empty.
func (c Cell) as(kind CellKind) Cell {
	if c.Kind != "" {
		c.Kind = kind
	}
	return c
}

func (c Cell) withDigits(digits int) Cell {
	if c.Kind != "" {
		c.Digits = digits
	}
	return c
}

// csv returns the cell as a CSV field. A lower bound is left empty, so that no script takes it for the value.
func (c Cell) csv() string {
	switch c.Kind {
	case numberKind, percentKind:
		return c.Value.String()
	case textKind, fractionKind:
		return tablefmt.EscapeFormula(c.Text)
	}
	return c.Text
}

// json returns the cell as a JSON value. A number that a float64 cannot hold becomes a string, since most readers
// would turn it into an infinity or refuse it.
func (c Cell) json() string {
	switch c.Kind {
	case boolKind:
		return c.Text
	case textKind, fractionKind:
		return tablefmt.JSONString(c.Text)
	case digitsKind, numberKind, percentKind:
		text, value := c.csv(), c.Value
		if c.Kind == digitsKind {
			value, _ = ParseNumber(text)
		}
		if _, err := strconv.ParseFloat(text, 64); err != nil || !value.IsFinite() || !value.fitsFloat64() {
			return tablefmt.JSONString(text)
		}
		return text
	}
	return "null"
}
