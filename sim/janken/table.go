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
	weights []Weight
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

// wholeScores returns the scores among the given hands as the smallest whole
// numbers from 0 up. Every row sums the same columns, so a shift and a positive
// scale change no round.
func wholeScores(scores [][]*big.Rat, hands []int) ([][]int64, error) {
	var cells []*big.Rat
	for _, i := range hands {
		for _, j := range hands {
			cells = append(cells, new(big.Rat).Set(scores[i][j]))
		}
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

// CheckEnds refuses a game in which two players always draw.
//
// With chances that do not vary, that is the only way for an election of two or more not to end. If hand a
// beats hand b when only those show, then any number of players may throw one a and the rest b, which fills a seat.
func (g *Game) CheckEnds() error {
	if len(g.Hands) == 1 {
		return fmt.Errorf("%w: all players throw %q, so every round is a draw", ErrNeverEnds, g.Hands[0])
	}
	if g.FewestToDecide() == 2 {
		return nil
	}
	return fmt.Errorf("%w: no hand beats another when only those two show, so every round between two players is a draw", ErrNeverEnds)
}
