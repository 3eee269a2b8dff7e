package topology

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// stream returns the generator of one graph. Hashing keeps the graphs of nearby shapes independent.
func stream(family string, s Shape) *rand.Rand {
	order, key := binary.LittleEndian, append(make([]byte, 0, 48), family...)
	for _, word := range []uint64{uint64(s.N), math.Float64bits(s.Degree), s.Instance} {
		key = order.AppendUint64(key, word)
	}
	sum := sha256.Sum256(key)
	return rand.New(rand.NewPCG(order.Uint64(sum[:]), order.Uint64(sum[8:])))
}

// randomTree decodes a uniform Prüfer sequence, of which each labelled tree has exactly one.
func randomTree(s Shape) *Graph {
	r := stream("random-tree", s)
	code, children := make([]int, s.N-1), make([]int32, s.N)
	for i := range code {
		if code[i] = s.N - 1; i < s.N-2 { // the last leaf is always joined to n-1
			code[i] = r.IntN(s.N)
		}
		children[code[i]]++
	}
	edges := make([][2]int32, 0, s.N-1)
	for j := 0; len(edges) < s.N-1; j++ {
		// Taking a leaf may make a lesser leaf of its parent, which is then next.
		for leaf := j; leaf <= j && children[leaf] == 0 && len(edges) < s.N-1; {
			parent := code[len(edges)]
			edges = append(edges, edge(leaf, parent))
			children[parent]--
			leaf = parent
		}
	}
	return assemble(s.N, edges)
}

// conditioned is a distribution that is drawn from until the graph is connected.
type conditioned struct {
	name   string
	chance func(n int, degree float64) float64 // a rough estimate of the chance that one draw is connected
	draw   func(r *rand.Rand, s Shape) *Graph
}

var (
	gnp       = conditioned{"gnp", gnpChance, drawGnp}
	geometric = conditioned{"geometric", geometricChance, drawGeometric}
)

// leastChance is the smallest chance of a connected draw that is worth waiting for. Large draws cost more.
func leastChance(n int) float64 { return max(1e-3, float64(n)/1e6) }

func defaultDegree(n int) float64 { return min(math.Ceil(math.Log(float64(n)))+2, float64(n-1)) }

func (c conditioned) resolve(s *Shape) error {
	if s.Degree = cmp.Or(s.Degree, defaultDegree(s.N)); c.chance(s.N, s.Degree) < leastChance(s.N) {
		return c.tooRare(*s)
	}
	return checkEdges(s.N, s.Degree)
}

func (c conditioned) tooRare(s Shape) error {
	enough := math.Floor(s.Degree) + 1
	for c.chance(s.N, enough) < leastChance(s.N) {
		enough++
	}
	return fmt.Errorf("a %s graph of n=%d and degree=%g is too rarely connected; degree=%g or more would do",
		c.name, s.N, s.Degree, enough)
}

func (c conditioned) build(s Shape) (*Graph, error) {
	r := stream(c.name, s)
	// Even where the estimate is five times too high, all these draws fail with a chance of only exp(-40).
	for range int(200 / leastChance(s.N)) {
		if g := c.draw(r, s); g.Connected() {
			return g, nil
		}
	}
	return nil, c.tooRare(s)
}

// gnpChance treats the isolation of each process as independent, with a factor for larger components.
func gnpChance(n int, degree float64) float64 {
	others := float64(n - 1)
	isolated := math.Pow(1-min(1, degree/others), others)
	return math.Pow(1-isolated, float64(n)) * (1 - degree/math.Expm1(degree))
}

// drawGnp joins each pair with chance p = degree/(n-1). It jumps from edge to edge: the number of pairs passed over
// is the greatest k with (1-p)^k > u. It finds k bit by bit with products, which unlike logarithms round the same
// on every platform.
func drawGnp(r *rand.Rand, s Shape) *Graph {
	var powers []float64 // (1-p)^(2^i), down to below the least u
	for q := 1 - s.Degree/float64(s.N-1); q > 0x1p-53; q *= q {
		powers = append(powers, q)
	}
	edges := make([][2]int32, 0, int(float64(s.N)*s.Degree*0.55)+16)
	for j, k := 1, 0; ; k++ {
		u, reached := 1-r.Float64(), 1.0
		for i, power := range slices.Backward(powers) {
			if further := reached * power; further > u {
				reached, k = further, k+1<<i
			}
		}
		for ; k >= j && j < s.N; j++ {
			k -= j
		}
		if j == s.N {
			return assemble(s.N, edges)
		}
		edges = append(edges, edge(j, k))
	}
}

// side is the length of the square. Its points have whole coordinates, so distances compare exactly.
const side = 1 << 24

// closeChance is the chance that two uniform points of the unit square lie within r.
func closeChance(r float64) float64 {
	q := r * r
	if r <= 1 {
		return math.Pi*q - 8*q*r/3 + q*q/2
	}
	return 1.0/3 + (math.Pi-2)*q - q*q/2 + 4*(2*q+1)*math.Sqrt(q-1)/3 - 4*q*math.Acos(1/r)
}

// radius is the distance that gives a mean degree, the border included. Its steps are far coarser than the
// differences between platforms in rounding.
func radius(n int, degree float64) int64 {
	low, high := int64(0), int64(side*1414214/1000000)
	for p := degree / float64(n-1); p < 1 && high-low > 1; {
		if middle := (low + high) / 2; closeChance(float64(middle)/side) < p {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// geometricChance counts the isolated points expected inside the square and along its sides.
// A factor fitted to draws allows for larger components.
func geometricChance(n int, degree float64) float64 {
	r := float64(radius(n, degree)) / side
	inDisc := float64(n) * math.Pi * r * r
	return math.Exp(-2.3 * (float64(n)*math.Exp(-inDisc) + 2/r*math.Exp(-inDisc/2)))
}

// drawGeometric files the points in cells at least a radius wide, and compares each with those in the nine around it.
func drawGeometric(r *rand.Rand, s Shape) *Graph {
	reach := radius(s.N, s.Degree)
	cells := max(1, min(side/reach, int64(math.Sqrt(float64(s.N)))))
	points := make([][2]int64, s.N)
	last, before := make([]int32, cells*cells), make([]int32, s.N) // each cell's points as a linked list, from 1
	edges := make([][2]int32, 0, int(float64(s.N)*s.Degree*0.55)+16)
	for j := range points {
		x, y := r.Int64N(side), r.Int64N(side)
		column, row := x*cells/side, y*cells/side
		for a := max(row-1, 0); a <= min(row+1, cells-1); a++ {
			for b := max(column-1, 0); b <= min(column+1, cells-1); b++ {
				for k := last[a*cells+b]; k > 0; k = before[k-1] {
					if dx, dy := x-points[k-1][0], y-points[k-1][1]; dx*dx+dy*dy <= reach*reach {
						edges = append(edges, edge(j, int(k-1)))
					}
				}
			}
		}
		points[j], before[j], last[row*cells+column] = [2]int64{x, y}, last[row*cells+column], int32(j+1)
	}
	g := assemble(s.N, edges)
	g.place = func(j int) [2]float64 { return [2]float64{float64(points[j][0]), float64(points[j][1])} }
	return g
}
