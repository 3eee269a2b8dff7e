package lanes

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// The windows here are of one, two and four words.
func TestWindowsMoveAsInPortableGo(t *testing.T) {
	sets := InstructionSets()
	for _, columns := range []int{3, 30, 70} {
		layout := NewLayout(23, 1)
		key, cells := layout.Column(), []Cell{}
		for _, column := range append(layout.Columns(columns), key) {
			cells = append(cells, Cell{column, -1}, Cell{column, 1})
		}
		shape := layout.NewRingShape(key, cells)
		shape.Allot(layout)
		play := func(set *InstructionSet) *Rings {
			m := scrambled(layout, set, rand.New(rand.NewPCG(5, 6)))
			rings, some := m.NewRings(shape), *m.At(shape.drop)
			rings.Load(&some, &some)
			for step := range Plane(5) {
				// The cells get random bits, half the rows are replaced, and no list changes its length.
				rings.Open()
				for i, cell := range cells {
					*m.At(shape.Plane(cell)) = m.planes[shape.random+(step+Plane(i))%64]
				}
				*m.At(shape.window[0]), *m.At(shape.window[1]) = m.planes[shape.random], Vector{}
				for _, plane := range append(shape.added, shape.drop) {
					*m.At(plane) = Vector{}
				}
				rings.Close()
			}
			return rings
		}
		want := play(sets[len(sets)-1])
		for _, set := range sets[:len(sets)-1] {
			got := play(set)
			if !slices.Equal(got.records, want.records) || !slices.Equal(got.entries, want.entries) ||
				!slices.Equal(got.live, want.live) || !slices.Equal(got.machine.planes, want.machine.planes) {
				t.Errorf("%s differs on windows of %d words", set.Name, shape.Words())
			}
		}
	}
}
