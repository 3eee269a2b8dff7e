package lanes

import (
	"math/rand/v2"
	"testing"
)

func TestLinkedProgramsFollowTheirTables(t *testing.T) {
	onEverySet(t, func(t *testing.T, set *InstructionSet, r *rand.Rand) {
		layout := NewLayout(9, 0)
		from, to, copied, c := layout.Column(), layout.Column(), layout.Column(), layout.NewCircuit()
		rows := [][]int32{{8, 0, 3}, {7, 7, 7}, {1, 8, 1}, {0, 5, 2}} // slot 1 is not used
		c.StoreCell(Cell{to, 3}, c.And(c.LoadCell(Cell{from, 0}), c.LoadCell(Cell{from, 2})))
		c.StoreCell(Cell{copied, 0}, c.LoadCell(Cell{from, 2}))
		program := c.CompileLinked(rows)
		m := scrambled(layout, set, r)
		untouched := m.Row(to, 1)
		m.RunLinked(program, 0, 1)
		m.RunLinked(program, 1, 3)
		for run := range rows[0] {
			x, y := m.Row(from, int(rows[0][run])), m.Row(from, int(rows[2][run]))
			if m.Row(to, int(rows[3][run])) != x.And(&y) || m.Row(copied, int(rows[0][run])) != y {
				t.Errorf("run %d is wrong", run)
			}
		}
		if m.Row(to, 1) != untouched {
			t.Error("a row that is not in the table changed")
		}
	})
}
