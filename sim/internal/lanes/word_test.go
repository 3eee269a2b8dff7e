package lanes

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// valuesOf runs a circuit and returns each lane's value of the words.
func valuesOf(c *Circuit, prepare func(*Machine), words ...Word) [][]int64 {
	var planes [][]Plane
	for _, w := range words {
		planes = append(planes, c.layout.Planes(64))
		c.StoreWord(planes[len(planes)-1], w)
	}
	program := c.Compile()
	m := NewMachine(c.layout, InstructionSets()[0])
	prepare(m)
	m.RunRows(program, 0, 1)
	values := make([][]int64, len(words))
	for i := range words {
		for _, value := range m.Unpack(nil, planes[i], m.At(Ones)) {
			values[i] = append(values[i], int64(value))
		}
	}
	return values
}

func TestArithmeticAgreesWithIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	truth := map[bool]int64{true: 1}
	for range 600 {
		layout := NewLayout(1, 0)
		c := layout.NewCircuit()
		var planes [3][]Plane
		var in [3]Word
		var values [3][Width]int64
		for i := range in {
			scale := []int64{2, 5, 20, 1 << 28}[r.IntN(4)]
			lo := []int64{0, r.Int64N(2*scale) - scale}[r.IntN(2)]
			if i == 2 { // the divisor
				lo = 1 + r.Int64N(scale)
			}
			hi := lo + []int64{0, 1, r.Int64N(2 * scale)}[r.IntN(3)]
			planes[i] = layout.Planes(BitsFor(lo, hi))
			in[i] = c.LoadWord(planes[i], lo, hi)
			for lane := range Width {
				values[i][lane] = []int64{lo, hi, lo + r.Int64N(hi-lo+1)}[min(2, r.IntN(8))]
			}
		}
		x, y, d := in[0], in[1], in[2]
		quotient, remainder := c.DivMod(x, d)
		less, equal := c.Less(x, y), c.Equal(x, y)
		words := []Word{
			c.Add(x, y), c.Sub(x, y), c.Mul(x, y), quotient, remainder, less.Word(), equal.Word(),
			c.Select(less, x, y), c.Sum([]Word{x, less.Word(), y, d, equal.Word()}),
		}
		got := valuesOf(c, func(m *Machine) {
			for i := range planes {
				for bit, plane := range planes[i] {
					for lane, value := range values[i] {
						m.At(plane).Put(lane, value>>bit&1 != 0)
					}
				}
			}
		}, words...)
		for lane := range Width {
			x, y, d := values[0][lane], values[1][lane], values[2][lane]
			mod := (x%d + d) % d
			for i, want := range [...]int64{x + y, x - y, x * y, (x - mod) / d, mod, truth[x < y], truth[x == y],
				min(x, y), x + y + d + truth[x <= y]} {
				if got[i][lane] != want || want < words[i].Lo || want > words[i].Hi {
					t.Fatalf("operation %d on %d, %d, %d gave %d in %d..%d, want %d", i, x, y, d, got[i][lane],
						words[i].Lo, words[i].Hi, want)
				}
			}
		}
	}
}

func TestDrawsHaveTheirLaws(t *testing.T) {
	const odds, runs = 16, 100
	uniform := func(size int) []float64 {
		law := make([]float64, size)
		for i := range law {
			law[i] = 1 / float64(size)
		}
		return law
	}
	tiny := new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Exp(big.NewInt(7), big.NewInt(30), nil))
	third := new(big.Rat).Add(big.NewRat(1, 3), tiny)
	for name, test := range map[string]struct {
		draw func(c *Circuit) (Word, Bit)
		law  []float64
	}{
		"5":  {func(c *Circuit) (Word, Bit) { return c.Uniform(5, odds) }, uniform(5)},
		"3":  {func(c *Circuit) (Word, Bit) { return c.Uniform(3, odds) }, uniform(3)},
		"8":  {func(c *Circuit) (Word, Bit) { return c.Uniform(8, odds) }, uniform(8)},
		"17": {func(c *Circuit) (Word, Bit) { return c.Uniform(17, odds) }, uniform(17)},
		"weighted": {func(c *Circuit) (Word, Bit) {
			return c.Weighted([]*big.Rat{big.NewRat(3, 10), new(big.Rat), big.NewRat(1, 7), big.NewRat(39, 70)}, odds)
		}, []float64{0.3, 0, 1.0 / 7, 39.0 / 70}},
		"rounded": {func(c *Circuit) (Word, Bit) {
			return c.Weighted([]*big.Rat{third, new(big.Rat).Sub(big.NewRat(1, 1), third)}, odds)
		}, []float64{1.0 / 3, 2.0 / 3}},
	} {
		counts, drawn := make([]float64, len(test.law)), 0.0
		for run := range runs {
			c := NewLayout(1, 0).NewCircuit()
			value, ok := test.draw(c)
			got := valuesOf(c, func(m *Machine) { m.Seed([32]byte{byte(run)}) }, value, ok.Word())
			for lane, value := range got[0] {
				if got[1][lane] == 1 {
					counts[value]++
					drawn++
				}
			}
		}
		if failed := 1 - drawn/(runs*Width); failed > 1.1/odds {
			t.Errorf("%s: %.3f of the draws failed", name, failed)
		}
		chiSquare := 0.0
		for value, p := range test.law {
			if p > 0 || counts[value] > 0 {
				excess := counts[value] - drawn*p
				chiSquare += excess * excess / (drawn * p)
			}
		}
		if p := (distuv.ChiSquared{K: float64(len(counts) - 1)}).Survival(chiSquare); !(p > 1e-4) {
			t.Errorf("%s: counts %v have p = %g", name, counts, p)
		}
	}
}
