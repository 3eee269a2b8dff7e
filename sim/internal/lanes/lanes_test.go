package lanes

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// onEverySet runs a test on each instruction set, with the same random inputs.
func onEverySet(t *testing.T, test func(t *testing.T, set *InstructionSet, r *rand.Rand)) {
	t.Helper()
	for _, set := range InstructionSets() {
		t.Run(set.Name, func(t *testing.T) { test(t, set, rand.New(rand.NewPCG(1, 2))) })
	}
}

// scrambled returns a machine whose allotted memory is random.
func scrambled(layout *Layout, set *InstructionSet, r *rand.Rand) *Machine {
	m := NewMachine(layout, set)
	m.Seed([32]byte{1})
	for plane := reserved; plane < layout.planes; plane++ {
		for w := range vectorWords {
			m.planes[plane][w] = r.Uint64()
		}
	}
	for i := range m.segments {
		for w := range segmentWords {
			m.segments[i][w] = r.Uint64()
		}
	}
	return m
}

func (m *Machine) setRow(column Column, row int, v *Vector) {
	for strip := range strips {
		*m.segment(column, row, strip) = *v.segment(strip)
	}
}

// Random circuits overwrite their own inputs, so this covers the order of stores too.
func TestProgramsComputeTheirCircuits(t *testing.T) {
	type signal struct {
		bit  Bit
		want Vector
	}
	onEverySet(t, func(t *testing.T, set *InstructionSet, r *rand.Rand) {
		for range 400 {
			layout := NewLayout(3, 1)
			planes, columns, c := layout.Planes(5), layout.Columns(2), layout.NewCircuit()
			before := scrambled(layout, set, r)
			signals := []signal{{bit: False}}
			for _, plane := range planes {
				signals = append(signals, signal{c.Load(plane), *before.At(plane)})
			}
			for _, cell := range []Cell{{columns[0], 0}, {columns[1], 0}, {columns[0], -1}, {columns[1], 1}} {
				signals = append(signals, signal{c.LoadCell(cell), before.Row(cell.Column, 1+cell.Offset)})
			}
			some := func() signal {
				s := signals[r.IntN(len(signals))]
				if r.IntN(2) == 0 {
					return signal{s.bit.Not(), before.At(Ones).AndNot(&s.want)}
				}
				return s
			}
			for range r.IntN(40) {
				x, y, z := some(), some(), some()
				both, either, onlyZ := x.want.And(&y.want), x.want.Or(&y.want), z.want.AndNot(&x.want)
				zAndEither := z.want.And(&either)
				signals = append(signals, []signal{
					{c.And(x.bit, y.bit), both}, {c.Or(x.bit, y.bit), either},
					{c.Xor(x.bit, y.bit), either.AndNot(&both)},
					{c.If(x.bit, y.bit, z.bit), both.Or(&onlyZ)},
					{c.majority(x.bit, y.bit, z.bit), both.Or(&zAndEither)},
				}[r.IntN(5)])
			}
			var want []Vector
			for _, plane := range planes {
				s := some()
				c.Store(plane, s.bit)
				want = append(want, s.want)
			}
			for _, column := range columns {
				s := some()
				c.StoreRow(column, s.bit)
				want = append(want, s.want)
			}
			program := c.Compile()
			m := NewMachine(layout, set)
			copy(m.planes, before.planes)
			copy(m.segments, before.segments)
			m.RunRows(program, 1, 2)
			got := append(slices.Clone(m.planes[planes[0]:][:len(planes)]), m.Row(columns[0], 1), m.Row(columns[1], 1))
			if !slices.Equal(got, want) {
				t.Fatalf("wrong result of %v", program.code)
			}
		}
	})
}

func TestEveryGateFollowsItsTable(t *testing.T) {
	onEverySet(t, func(t *testing.T, set *InstructionSet, r *rand.Rand) {
		layout := NewLayout(1, 0)
		p := layout.Planes(4)
		m := scrambled(layout, set, r)
		for op := range uint32(opLoadRow) {
			// The first gate puts a, b and c in the registers, and the last stores the result.
			a, b, c, to, copyA := p[0].offset(), p[1].offset(), p[2].offset(), p[3].offset(), gateOp(projections[0])
			tested := instruction{op, to, a, b, c}
			m.Run(&Program{[]instruction{{copyA, to, a, b, c}, tested, {copyA + holdsA, to, to, b, c}, {op: opEnd}}})
			for lane := range Width {
				row := 0
				for _, input := range p[:3] {
					if row *= 2; m.At(input).Has(lane) {
						row++
					}
				}
				if m.At(p[3]).Has(lane) != (tested.table()>>row&1 != 0) {
					t.Fatalf("op %#x is wrong on row %d", op, row)
				}
			}
		}
	})
}

// The outputs are those of the published recurrence from the state 1, 2, 3, 4.
func TestRandomIsXoshiro256PlusPlus(t *testing.T) {
	onEverySet(t, func(t *testing.T, set *InstructionSet, _ *rand.Rand) {
		layout := NewLayout(1, 0)
		out, c := layout.Plane(), layout.NewCircuit()
		c.Store(out, c.Random())
		program := c.Compile()
		m := NewMachine(layout, set)
		for word := range Plane(4) {
			for w := range vectorWords {
				m.planes[generator+word][w] = uint64(word + 1)
			}
		}
		for _, want := range []uint64{41943041, 58720359, 3588806011781223, 3591011842654386, 9228616714210784205} {
			m.Run(program)
			if i := slices.IndexFunc(m.At(out)[:], func(got uint64) bool { return got != want }); i >= 0 {
				t.Fatalf("stream %d gave %d, want %d", i, m.At(out)[i], want)
			}
		}
	})
}

func TestPickFindsTheRankedCandidate(t *testing.T) {
	onEverySet(t, func(t *testing.T, set *InstructionSet, r *rand.Rand) {
		for _, rows := range []int{2, 7, 8, 9, 16, 17, 64, 101} {
			layout := NewLayout(rows, 0)
			rank, active, candidates, chosen := layout.Rank(), layout.Plane(), layout.Column(), layout.Column()
			m := scrambled(layout, set, r)
			ranks := m.Unpack(nil, rank, m.At(Ones))
			m.Pick(chosen, candidates, rank, active)
			after := m.Unpack(nil, rank, m.At(Ones))
			for lane, wanted := range ranks {
				if !m.At(active).Has(lane) && after[lane] != wanted {
					t.Fatalf("%d rows: an idle lane lost its rank", rows)
				}
				above := uint64(0)
				for row := range rows {
					candidate := m.Has(candidates, row, lane)
					if m.Has(chosen, row, lane) != (candidate && above == wanted && m.At(active).Has(lane)) {
						t.Fatalf("%d rows, rank %d: row %d is wrong", rows, wanted, row)
					}
					if candidate {
						above++
					}
				}
			}
		}
	})
}

func TestExchangeFlipsAndThenFetches(t *testing.T) {
	onEverySet(t, func(t *testing.T, set *InstructionSet, r *rand.Rand) {
		const reach = 3
		for rows := 2*reach + 1; rows < 16; rows++ {
			layout := NewLayout(rows, reach)
			columns, marks := layout.Columns(3), layout.Columns(2)
			flips, fetches := map[Cell]Plane{}, map[Cell]Plane{}
			for range 8 {
				flips[Cell{columns[r.IntN(3)], r.IntN(2*reach+1) - reach}] = layout.Plane()
				fetches[Cell{columns[r.IntN(3)], r.IntN(2*reach+1) - reach}] = layout.Plane()
			}
			m := scrambled(layout, set, r)
			var marked [2][Width]int
			for i, column := range marks {
				mark := make([]Vector, rows)
				for lane := range Width {
					marked[i][lane] = r.IntN(rows)
					mark[marked[i][lane]].Put(lane, true)
				}
				for row := range mark {
					m.setRow(column, row, &mark[row])
				}
				m.Wrap(column, reach, reach)
			}
			before := *m
			before.segments = slices.Clone(m.segments)
			m.Exchange(layout.NewExchange(flips, fetches), marks[0], marks[1])
			for lane := range Width {
				for _, column := range columns {
					for offset := -reach; offset < rows-reach; offset++ {
						row := (marked[0][lane] + offset + rows) % rows
						if flipped := m.At(flips[Cell{column, offset}]).Has(lane); (m.Has(column, row,
							lane) != before.Has(column, row, lane)) != flipped {
							t.Fatalf("%d rows: wrong flip at offset %d", rows, offset)
						}
					}
				}
				for cell, plane := range fetches {
					if m.At(plane).Has(lane) != m.Has(cell.Column, (marked[1][lane]+cell.Offset+rows)%rows, lane) {
						t.Fatalf("%d rows: wrong fetch at offset %d", rows, cell.Offset)
					}
				}
			}
		}
	})
}

func TestTranspositionsGiveEachLaneItsBits(t *testing.T) {
	onEverySet(t, func(t *testing.T, set *InstructionSet, r *rand.Rand) {
		layout := NewLayout(1, 0)
		planes := layout.Planes(64)
		m := scrambled(layout, set, r)
		before := slices.Clone(m.planes[planes[0]:][:64])
		unpacked := m.Unpack(nil, planes[:21], m.At(Ones))
		m.planesToWords(planes[0], 3)
		for lane := range Width {
			var want uint64
			for bit := range 21 {
				if before[bit].Has(lane) {
					want |= 1 << bit
				}
			}
			if word := m.words(planes[0])[slotOf(lane)] % (1 << 21); word != want || unpacked[lane] != want {
				t.Fatalf("lane %d: word %#x, unpacked %#x, want %#x", lane, word, unpacked[lane], want)
			}
		}
		if m.wordsToPlanes(planes[0], 3); !slices.Equal(m.planes[planes[0]:][:64], before) {
			t.Fatal("the planes did not come back")
		}
	})
}
