package janken

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/input"
)

// PlayersLeft is the name by which a weight reads the number of players in the round.
const PlayersLeft = "players"

// Weight is a hand's relative chance: a number, or a formula in parameters and in [PlayersLeft].
type Weight struct {
	text    string // spelt in one way
	number  *big.Rat
	formula *expr.Formula // nil for a number
}

// WeightOf returns the weight that is a number.
func WeightOf(number *big.Rat) Weight {
	return Weight{text: input.FormatNumber(number), number: number}
}

// ParseWeight reads a number or a formula. Every name that the language does not define is a parameter.
func ParseWeight(text string) (Weight, error) {
	if number, err := input.ParseNumber(text); err == nil {
		return WeightOf(number.Value), checkBits(number.Value)
	}
	return parseFormula(text)
}

func parseFormula(text string) (Weight, error) {
	tree, err := expr.Parse(text)
	if err != nil {
		return Weight{}, err
	}
	names := freeNames(tree, nil)
	formula, err := expr.ParseFormula(text, names)
	if err != nil {
		return Weight{}, err
	}
	return Weight{text: strings.Join(strings.Fields(text), " "), formula: formula}, nil
}

// freeNames appends the names that are no constants. A letter before a bracket is a factor, as in p(1-p).
func freeNames(n *expr.Node, names []string) []string {
	if n.Kind == expr.Name || n.Kind == expr.Call && len(n.Name) == 1 && len(n.Args) == 1 {
		if _, err := expr.ParseFormula(n.Name, nil); err != nil && !slices.Contains(names, n.Name) {
			names = append(names, n.Name)
		}
	}
	for _, arg := range n.Args {
		names = freeNames(arg, names)
	}
	return names
}

// ParseWeights reads weights with colons between them, such as "2:1:1" or "p:(1-p)/2:(1-p)/2".
func ParseWeights(text string) (weights []Weight, err error) {
	depth, start := 0, 0
	for i, c := range text + ":" {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ':' && (depth == 0 || i == len(text)):
			weight, err := ParseWeight(strings.TrimSpace(text[start:i]))
			if err != nil {
				return nil, fmt.Errorf("weight %d: %w", len(weights)+1, err)
			}
			weights, start = append(weights, weight), i+1
		}
	}
	return weights, nil
}

func (w Weight) String() string { return w.text }

// Reads lists the parameters that the weight reads, and [PlayersLeft] if it reads that.
func (w Weight) Reads() []string {
	if w.formula == nil {
		return nil
	}
	return w.formula.Uses()
}

// at returns the weight's value. One that is irrational or very long is rounded to 100 bits.
func (w Weight) at(values map[string]*big.Rat) (value *big.Rat, rounded bool, err error) {
	if w.formula == nil {
		return w.number, false, nil
	}
	v, err := w.formula.Eval(context.Background(), values)
	const bits, maxExponent = 100, 1000
	switch {
	case err != nil:
		return nil, false, err
	case v.Exact != nil && checkBits(v.Exact) == nil:
		return v.Exact, false, nil
	case v.Float.MantExp(nil) > maxExponent || v.Float.MantExp(nil) < -maxExponent:
		return nil, false, errors.New("its size is past the limits of 2^-1000 and 2^1000")
	}
	value, _ = new(big.Float).SetPrec(bits).Set(v.Float).Rat(nil)
	return value, true, nil
}
