package lanes

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestNarrowLoopsAgreeOnTheirLanes(t *testing.T) {
	const rows, words = 21, NarrowWidth / 64
	layout := NewLayout(rows, 1)
	planes, columns, rank := layout.Planes(64), layout.Columns(3), layout.Rank()
	c := layout.NewCircuit()
	bit := c.If(c.Random(), c.LoadCell(Cell{columns[0], -1}), c.Load(planes[0]))
	c.StoreRow(columns[1], bit)
	c.Store(planes[0], c.majority(bit, c.Load(planes[1]), c.Random()))
	program := c.Compile()
	exchange := layout.NewExchange(map[Cell]Plane{{columns[0], -1}: planes[2]}, map[Cell]Plane{{columns[0], 1}: planes[3]})
	onEverySet(t, func(t *testing.T, set *InstructionSet, _ *rand.Rand) {
		play := func(narrow bool) (bits []uint64) {
			m := scrambled(layout, set, rand.New(rand.NewPCG(3, 4)))
			m.Narrow(narrow)
			m.RunRows(program, 0, rows)
			m.Pick(columns[2], columns[1], rank, planes[4])
			m.Wrap(columns[2], 1, 1)
			m.Exchange(exchange, columns[2], columns[2])
			m.planesToWords(planes[0], 8)
			for _, plane := range planes {
				bits = append(bits, m.At(plane)[:words]...)
			}
			for _, column := range columns {
				for row := range rows {
					bits = append(bits, m.segment(column, row, 0)[:words]...)
				}
			}
			return bits
		}
		if !slices.Equal(play(true), play(false)) {
			t.Error("a narrow machine gave other bits")
		}
	})
}
