package janken

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"strings"

	"golang.org/x/text/width"

	"example.org/settle/sim/input"
)

// outcome is how one hand fares against another, and also its score.
type outcome int

const loss, draw, win outcome = -1, 0, 1

func (o outcome) String() string  { return [...]string{"loss", "draw", "win"}[o+1] }
func (o outcome) score() *big.Rat { return big.NewRat(int64(o), 1) }

var outcomeWords = map[string]outcome{
	"win": win, "wins": win, "won": win, "w": win, "beats": win, "+": win,
	"lose": loss, "loses": loss, "loss": loss, "lost": loss, "l": loss, "-": loss, "−": loss, "–": loss,
	"draw": draw, "draws": draw, "drawn": draw, "d": draw, "=": draw, "0": draw,
	"tie": draw, "ties": draw, "tied": draw, "t": draw,
	"○": win, "◯": win, "〇": win, "勝": win, "勝ち": win,
	"×": loss, "負": loss, "負け": loss,
	"△": draw, "あいこ": draw, "引き分け": draw,
}

func outcomeOf(cell string) (outcome, bool) {
	o, found := outcomeWords[strings.ToLower(width.Fold.String(cell))]
	return o, found
}

// truths are the cells of a table that says whether the row's hand beats the column's.
var truths = map[string]bool{"true": true, "yes": true, "false": false, "no": false}

// blanks are the cells that say nothing, as on a diagonal.
var blanks = map[string]struct{}{
	"": {}, "-": {}, "--": {}, "---": {}, "−": {}, "–": {}, "—": {}, "－": {},
	"x": {}, "×": {}, ".": {}, "·": {}, "*": {}, "/": {}, `\`: {},
	"na": {}, "n/a": {}, "nan": {}, "none": {},
}

func isBlank(cell string) bool {
	_, found := blanks[strings.ToLower(cell)]
	return found
}

var (
	pairPattern = regexp.MustCompile(`^[(\[]?\s*([-+−–]?[\d./]+)\s*[,;]\s*([-+−–]?[\d./]+)\s*[)\]]?$`)
	// commaPattern matches the pairs that could also be one number, such as 1,0 or 1,142.5.
	commaPattern = regexp.MustCompile(`^[-+−–]?(?:\d+,\d+|\d{1,3},\d{3}\.\d*|\d{1,3}\.\d{3},\d+)$`)
)

// isScore reports whether a cell is an outcome or a pair of payoffs.
func isScore(cell string) bool {
	_, isOutcome := outcomeOf(cell)
	_, isTruth := truths[strings.ToLower(cell)]
	return isOutcome || isTruth || pairPattern.MatchString(cell)
}

// cell is what hand i scores against hand j, as written.
func (t *table) cell(i, j int) string { return t.hands[i].Cells[t.columns[j]] }

func (t *table) cellErrorf(i, j int, format string, args ...any) error {
	return t.CellErrorf(t.hands[i], t.columns[j], format, args...)
}

// scores reads the cells, which are all outcomes, all pairs of payoffs, or all numbers.
func (t *table) scores() ([][]*big.Rat, error) {
	read, err := t.notation()
	if err != nil {
		return nil, err
	}
	scores := make([][]*big.Rat, len(t.hands))
	for i := range scores {
		scores[i] = make([]*big.Rat, len(t.hands))
		for j := range scores {
			if i == j && isBlank(t.cell(i, i)) {
				continue
			}
			if scores[i][j], err = read(i, j); err != nil {
				return nil, err
			}
			if err := checkBits(scores[i][j]); err != nil {
				return nil, t.cellErrorf(i, j, "%w", err)
			}
		}
	}
	return scores, t.fillDiagonal(scores)
}

// fillDiagonal gives the blanks on the diagonal the score of the rest of it, or 0.
// Each hand that shows meets itself once, so a score that all share changes no round.
func (t *table) fillDiagonal(scores [][]*big.Rat) error {
	var shared *big.Rat
	alike := true
	for i, row := range scores {
		shared = cmp.Or(shared, row[i])
		alike = alike && (row[i] == nil || row[i].Cmp(shared) == 0)
	}
	for i, row := range scores {
		if row[i] == nil && !alike {
			return t.cellErrorf(i, i, "the cell is blank, and needs a number because the rest of the diagonal varies")
		} else if row[i] == nil {
			row[i] = new(big.Rat).Set(cmp.Or(shared, new(big.Rat)))
		}
	}
	return nil
}

// notation returns the function that reads a cell as most of the table is written.
func (t *table) notation() (func(i, j int) (*big.Rat, error), error) {
	var words, numbers, pairs, commas int
	for i := range t.hands {
		for j := range t.hands {
			cell := t.cell(i, j)
			switch _, isOutcome := t.outcomeAt(i, j); {
			case i == j || cell == "0":
			case isOutcome:
				words++
			case commaPattern.MatchString(cell):
				commas++
			case pairPattern.MatchString(cell):
				pairs++
			case input.IsFigure(cell):
				numbers++
			}
		}
	}
	switch {
	case words > numbers+pairs+commas:
		return t.outcome, nil
	case pairs > numbers:
		return t.payoff, nil
	case commas == 0:
		return t.number, nil
	}
	i, j, alike := t.looksLikePairs()
	switch {
	case alike && !t.UsesSemicolons():
		return t.payoff, nil
	case alike, t.UsesCommas() && t.mayBeLopsidedPairs():
		return nil, t.cellErrorf(i, j, "%q may be a pair of payoffs or one number; write (%[1]s) or %s",
			t.cell(i, j), strings.Replace(t.cell(i, j), ",", ".", 1))
	}
	return t.number, nil
}

// mayBeLopsidedPairs reports whether cells such as 3,1 could be pairs of payoffs as well as decimals.
// That is so if every cell has one digit after its comma, the two sides are equal on the diagonal,
// and some cell with unequal sides would be an unusual score: one that ends in neither ,0 nor ,5.
func (t *table) mayBeLopsidedPairs() bool {
	unusual := false
	for i := range t.hands {
		for j := range t.hands {
			own, other, _ := strings.Cut(t.cell(i, j), ",")
			if len(other) != 1 || i == j && own != other {
				return false
			}
			unusual = unusual || other != "0" && other != "5" && own != other
		}
	}
	return unusual
}

// looksLikePairs reports whether cells such as 1,0 come with their reverse, 0,1. Payoffs do, and decimals
// do not. Either at least half have their reverse in the opposite cell, or all have it somewhere.
// It also returns the first such cell.
func (t *table) looksLikePairs() (row, column int, alike bool) {
	written := map[string]bool{}
	var reverses []string
	mirrored := 0
	for i := range t.hands {
		for j := range t.hands {
			written[t.cell(i, j)] = true
			if own, other, found := strings.Cut(t.cell(i, j), ","); found && own != other {
				if reverses = append(reverses, other+","+own); len(reverses) == 1 {
					row, column = i, j
				}
				if t.cell(j, i) == other+","+own {
					mirrored++
				}
			}
		}
	}
	alike = len(reverses) > 0
	for _, reverse := range reverses {
		alike = alike && (written[reverse] || 2*mirrored >= len(reverses))
	}
	return row, column, alike
}

func (t *table) number(i, j int) (*big.Rat, error) {
	own, other, _ := strings.Cut(t.cell(i, j), "/")
	switch cell := t.cell(i, j); {
	case i == j && own == other: // nobody writes the fraction 2/2
		return nil, t.cellErrorf(i, j, "%q may be a pair of payoffs or a fraction; write (%s,%[2]s) or 1", cell, own)
	case cell == "":
		return nil, t.cellErrorf(i, j, "the cell is empty; only the diagonal may be, so write 0 for a draw")
	case !input.IsFigure(cell):
		return nil, t.cellErrorf(i, j, "%.60q is not a number; a table holds only numbers, only outcomes "+
			"(win/lose/draw, W/L/D, +/-/0) or only pairs of payoffs such as (1,0)", cell)
	}
	number, err := t.Number(t.hands[i], t.columns[j])
	if err != nil {
		return nil, err
	}
	return number.Value, nil
}

// outcomeAt reads a cell that holds an outcome, or the name of the hand that wins.
func (t *table) outcomeAt(i, j int) (outcome, bool) {
	cell := t.cell(i, j)
	if o, found := outcomeOf(cell); found || input.IsFigure(cell) {
		return o, found
	}
	switch beats, isTruth := truths[strings.ToLower(cell)]; {
	case beats:
		return win, true
	case isTruth && truths[strings.ToLower(t.cell(j, i))]:
		return loss, true
	case isTruth:
		return draw, true
	}
	isRow, isColumn := strings.EqualFold(cell, t.hands[i].Cells[0]), strings.EqualFold(cell, t.hands[j].Cells[0])
	switch {
	case isRow && !isColumn:
		return win, true
	case isColumn && !isRow:
		return loss, true
	}
	return draw, isRow
}

func (t *table) outcome(i, j int) (*big.Rat, error) {
	o, found := t.outcomeAt(i, j)
	if !found {
		return nil, t.cellErrorf(i, j, "%.60q is not an outcome, as the other cells are: win, lose, draw or tie; W, L, D or T; +, - or 0; true or false", t.cell(i, j))
	}
	switch opposite, found := t.outcomeAt(j, i); {
	case i == j && o != draw:
		return nil, t.cellErrorf(i, j, "%q is a %v, but a hand draws with itself", t.cell(i, j), o)
	case found && opposite != -o:
		return nil, t.cellErrorf(i, j, "%q is a %v, so line %d must have a %v in column %q, and it has %q",
			t.cell(i, j), o, t.hands[j].Line, -o, t.Header.Cells[t.columns[i]], t.cell(j, i))
	}
	return o.score(), nil
}

// payoff reads the first of a pair, which is the row's.
func (t *table) payoff(i, j int) (*big.Rat, error) {
	own, other := pairOf(t.cell(i, j))
	if own == nil && i == j && !strings.Contains(t.cell(i, i), ",") {
		return t.number(i, i)
	} else if own == nil {
		return nil, t.cellErrorf(i, j, "%.60q is not a pair of payoffs such as (1,0), as the other cells are", t.cell(i, j))
	}
	if opposite, _ := pairOf(t.cell(j, i)); opposite != nil && opposite.Cmp(other) != 0 {
		return nil, t.cellErrorf(i, j, "%q is a pair of payoffs, and all players score alike, so line %d must have its reverse in column %q, "+
			"and it has %q; if these are decimals, write them with a point", t.cell(i, j), t.hands[j].Line,
			t.Header.Cells[t.columns[i]], t.cell(j, i))
	}
	return own, nil
}

// pairOf returns nil unless the cell holds two numbers.
func pairOf(cell string) (own, other *big.Rat) {
	m := pairPattern.FindStringSubmatch(cell)
	if m == nil {
		return nil, nil
	}
	first, firstErr := input.ParseNumber(m[1])
	second, secondErr := input.ParseNumber(m[2])
	if firstErr != nil || secondErr != nil {
		return nil, nil
	}
	return first.Value, second.Value
}

func checkBits(x *big.Rat) error {
	const maxBits = 256
	if max(x.Num().BitLen(), x.Denom().BitLen()) > maxBits {
		return fmt.Errorf("the number needs more than the limit of %d bits", maxBits)
	}
	return nil
}
