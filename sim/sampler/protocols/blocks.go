package protocols

import (
	"slices"
	"strings"

	"example.org/settle/sim/internal/lanes"
)

// usualRows knows the bit that most processes have in each fixed column. A program for rows that see only those bits
// needs no gates for the exceptions, such as the rule of process 0.
type usualRows struct {
	bits  map[lanes.Column]lanes.Bit
	usual []bool // by row
}

// newUsualRows looks at the fixed columns made so far, at the offsets from lowest to highest.
func (b *batchLayout) newUsualRows(lowest, highest int) *usualRows {
	u := &usualRows{bits: map[lanes.Column]lanes.Bit{}, usual: make([]bool, b.System.N)}
	for j := range u.usual {
		u.usual[j] = true
	}
	for rows, column := range b.fixed {
		const rare = 16
		ones, bit := strings.Count(rows, "\x01"), byte(0)
		if rare*min(ones, len(rows)-ones) > len(rows) {
			continue
		} else if 2*ones > len(rows) {
			bit = 1
		}
		u.bits[column] = lanes.Bit(bit)
		for j := range len(rows) {
			for offset := lowest; rows[j] != bit && offset <= highest; offset++ {
				u.usual[b.System.Neighbour(j, -offset)] = false
			}
		}
	}
	return u
}

// cells returns a reader of the cells around a usual row, which is some rows past the circuit's own.
func (u *usualRows) cells(c *lanes.Circuit, past int) func(lanes.Cell) lanes.Bit {
	return func(at lanes.Cell) lanes.Bit {
		if bit, known := u.bits[at.Column]; known {
			return bit
		}
		return c.LoadCell(lanes.Cell{Column: at.Column, Offset: at.Offset + past})
	}
}

// stretch is a program and the rows at which it runs.
type stretch struct {
	program    *lanes.Program
	first, end int
}

// cover runs a program for a block of rows wherever that many are usual, and one for a single row elsewhere.
func (u *usualRows) cover(single, block *lanes.Program, rows int) (stretches []stretch) {
	first, run := 0, 0
	for j, usual := range u.usual {
		if run++; !usual {
			run = 0
		}
		if run < rows {
			continue
		}
		if first <= j-rows {
			stretches = append(stretches, stretch{single, first, j + 1 - rows})
		}
		stretches, first, run = append(stretches, stretch{block, j + 1 - rows, j + 2 - rows}), j+1, 0
	}
	if first < len(u.usual) {
		stretches = append(stretches, stretch{single, first, len(u.usual)})
	}
	return stretches
}

// backwards returns the same runs in falling order of their rows.
func backwards(stretches []stretch) (reversed []stretch) {
	for _, s := range slices.Backward(stretches) {
		for row := s.end - 1; row >= s.first; row-- {
			reversed = append(reversed, stretch{s.program, row, row + 1})
		}
	}
	return reversed
}
