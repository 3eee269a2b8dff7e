package protocols

import (
	"example.org/settle/sim/internal/lanes"
	"example.org/settle/sim/network"
)

// columnSum adds a number at every row to a total. To add up a block of rows at once takes about two gates a row.
// One at a time, it takes two for each bit of the total.
type columnSum struct {
	addBlock, addRow *lanes.Program
	block, rows      int
}

// compileSum builds a sum from add, whose program adds up the given number of rows from its own on.
func (b *batchLayout) compileSum(mostRows int, add func(rows int) *lanes.Program) *columnSum {
	n := b.System.N
	block := n / ((n + mostRows - 1) / mostRows) // which leaves few rows over
	return &columnSum{addRow: add(1), addBlock: add(block), block: block, rows: n}
}

// sumOfColumns builds the sum of the numbers in a span whose bits some columns hold.
func (b *batchLayout) sumOfColumns(t *total, columns []lanes.Column, span network.Span) *columnSum {
	const mostRows = 63
	return b.compileSum(mostRows, func(rows int) *lanes.Program {
		c, terms := b.layout.NewCircuit(), make([]lanes.Word, rows)
		for row := range terms {
			terms[row] = lanes.NewWord(span.Lo, span.Hi, func(i int) lanes.Bit {
				return c.LoadCell(lanes.Cell{Column: columns[i], Offset: row})
			})
		}
		t.add(c, c.Sum(terms))
		return c.Compile()
	})
}

func (s *columnSum) run(m *lanes.Machine) {
	row := 0
	for ; row+s.block <= s.rows; row += s.block {
		m.RunRows(s.addBlock, row, row+1)
	}
	if row < s.rows {
		m.RunRows(s.addRow, row, s.rows)
	}
}

func (s *columnSum) cost() int {
	return s.rows/s.block*s.addBlock.Cost() + s.rows%s.block*s.addRow.Cost()
}
