package janken

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"example.org/settle/sim/input"
)

// scoreTable is a game as a file gives it.
type scoreTable struct {
	hands   []string
	scores  [][]*big.Rat
	weights []*big.Rat
}

// read reads a file as a list of who beats whom if its header says so, or if it looks like
// a list and is not a table of scores. Otherwise it reads a table.
func read(file, text string) (scoreTable, error) {
	if strings.HasPrefix(strings.TrimSpace(text), "[[") { // a matrix as Python or NumPy prints it
		text = strings.NewReplacer("],[", "\n", "], [", "\n", "[", " ", "]", " ").Replace(text)
	}
	grid, err := input.Split(file, text, isScore)
	if err != nil {
		return scoreTable{}, err
	}
	rows := grid.Rows()
	if len(rows) > maxListLines {
		return scoreTable{}, input.Errorf(file, 0, "the file has %d rows; the limit is %d hands", len(rows), MaxHands)
	}
	l, err := readColumns(file, rows)
	if l == nil && err == nil {
		t, tableErr := readTable(grid)
		if tableErr == nil {
			return t, nil
		}
		if l, err = readSentences(file, text); l == nil && err == nil {
			l, err = readSentences(file, keyPattern.ReplaceAllString(text, "$1 beats "))
		}
		if l == nil && err == nil {
			if l = readBareList(file, rows); l == nil {
				err = tableErr
			}
		}
	}
	if err == nil {
		err = l.checkNotes(grid.Notes)
	}
	if err != nil {
		return scoreTable{}, err
	}
	return l.scores()
}

// Parse reads a game in one of the forms of docs/games.md: a table of what each row's hand scores
// against each column's, or a list of who beats whom. A column or a row named "weight" gives
// the hands' relative chances; hands of weight 0 are left out.
// An election that may never end gives ErrNeverEnds. The file's name is for messages.
func Parse(file, text string) (*Game, error) {
	t, err := read(file, text)
	if err != nil {
		return nil, err
	}
	g, total := &Game{}, new(big.Rat)
	var thrown []int
	for i, weight := range t.weights {
		if weight.Sign() > 0 {
			thrown = append(thrown, i)
			total.Add(total, weight)
		}
	}
	for _, i := range thrown {
		g.Hands = append(g.Hands, t.hands[i])
		g.Chances = append(g.Chances, new(big.Rat).Quo(t.weights[i], total))
	}
	if g.Scores, err = wholeScores(t.scores, thrown); err == nil {
		err = g.checkEnds()
	}
	if err != nil {
		return nil, &input.Error{File: file, Err: err}
	}
	return g, nil
}

// wholeScores returns the scores among the given hands as the smallest whole
// numbers from 0 up. Every row sums the same columns, so a shift and a positive
// scale change no round.
func wholeScores(scores [][]*big.Rat, hands []int) ([][]int64, error) {
	var cells []*big.Rat
	for _, i := range hands {
		for _, j := range hands {
			cells = append(cells, scores[i][j])
		}
	}
	if cells == nil {
		return nil, fmt.Errorf("no hand has a weight above 0")
	}
	lowest := new(big.Rat).Set(slices.MinFunc(cells, (*big.Rat).Cmp))
	top, bottom := new(big.Int), big.NewInt(1) // the cells' greatest common divisor
	for _, cell := range cells {
		cell.Sub(cell, lowest)
		top.GCD(nil, nil, top, cell.Num())
		shared := new(big.Int).GCD(nil, nil, bottom, cell.Denom())
		bottom.Mul(bottom.Quo(bottom, shared), cell.Denom())
	}
	var whole [][]int64
	for cellsOfRow := range slices.Chunk(cells, len(hands)) {
		row, sum := make([]int64, len(hands)), new(big.Int)
		for j, cell := range cellsOfRow {
			if cell.Sign() != 0 {
				cell.Mul(cell, new(big.Rat).SetFrac(bottom, top))
			}
			row[j] = cell.Num().Int64()
			sum.Add(sum, cell.Num())
		}
		if sum.BitLen() > 62 {
			return nil, fmt.Errorf("the scores span more than the limit of about 17 digits; round them")
		}
		whole = append(whole, row)
	}
	return whole, nil
}

// checkEnds refuses a game in which two players always draw.
//
// That is the only way for an election of two or more not to end. If hand a beats
// hand b when only those show, then any number of players may throw one a and the
// rest b, which ends it. If no two hands decide, then s(i,i) + s(i,j) = s(j,i) + s(j,j)
// for all i and j, and two players, once left, draw for ever.
func (g *Game) checkEnds() error {
	if len(g.Hands) == 1 {
		return fmt.Errorf("%w: all players throw %q, so every round is a draw", ErrNeverEnds, g.Hands[0])
	}
	for i := range g.Hands {
		for j := range i {
			if len(g.AppendWinners(nil, []Hand{Hand(i), Hand(j)})) == 1 {
				return nil
			}
		}
	}
	return fmt.Errorf("%w: no hand beats another when only those two show, so every round between two players is a draw", ErrNeverEnds)
}
