package space

import (
	"math/big"
	"slices"
)

// maxOrbitBits keeps the weight of a start, and its chance, within the range of a float64.
const maxOrbitBits = 900

// fewestStates returns a lower bound on the states that some starts have to try.
func (s *space) fewestStates(list starts) *big.Int {
	if list.orbits {
		return list.count
	}
	// Listing starts that are joined takes time too, so a large group counts for less.
	const mostJoined = 16
	order := s.groupOrder()
	if s.group.renamings != nil && order.Cmp(big.NewInt(mostJoined)) > 0 {
		order = big.NewInt(mostJoined)
	}
	return new(big.Int).Quo(list.count, order)
}

// fewestOrbits returns a lower bound on the orbits of so many configurations, which are all that there are.
// With no regard to pointers, m blocks of w states each can be in C(w+m-1, m) sorted orders.
func (s *space) fewestOrbits(configurations *big.Int) *big.Int {
	r, plain := s.group.renamings, make([]bool, len(s.fields))
	for v, variable := range s.System.Vars {
		plain[v] = !variable.Pointer
	}
	ways, one := make([]*big.Int, s.n), big.NewInt(1)
	for j := range ways {
		ways[j] = s.slotCount(j, plain)
	}
	for _, class := range r.Classes {
		block, sorted := big.NewInt(1), big.NewInt(1)
		for _, j := range class[0] {
			block.Mul(block, ways[j])
		}
		for i, members := range class {
			sorted.Quo(sorted.Mul(sorted, block), big.NewInt(int64(i+1)))
			block.Add(block, one)
			for _, j := range members {
				ways[j] = one
			}
		}
		ways[class[0][0]] = sorted
	}
	count := big.NewInt(1)
	for _, w := range ways {
		count.Mul(count, w)
	}
	bounds := []*big.Int{count.Quo(count, big.NewInt(int64(len(r.Listed)))), new(big.Int).Quo(configurations, r.order)}
	return slices.MaxFunc(bounds, (*big.Int).Cmp)
}

// uniformStarts lists the configurations that keep the invariant: each of them or, where
// that is less work, one of each orbit with the orbit's size.
func (s *space) uniformStarts() starts {
	from := s.newSource(nil)
	plain := from.starts()
	if s.group.renamings == nil {
		return plain
	}
	all := from.count()
	fewest := s.fewestOrbits(all)
	if all.BitLen() > maxOrbitBits || new(big.Int).Mul(fewest, big.NewInt(int64(s.n/2))).Cmp(plain.count) > 0 {
		return plain
	}
	return starts{count: fewest, each: from.eachOrbit, weighted: true, orbits: true}
}

// eachOrbit searches the orbits from that of the zero configuration.
func (s *source) eachOrbit(yield func(key, *big.Rat) bool) error {
	renamer, seen, least := s.newRenamer(), newKeyset(s.words), make(key, s.words)
	always, more, fixing, sizes := s.unconditional(), true, new(big.Int), map[string]*big.Rat{}
	visit := func(k key) bool {
		renamer.canonize(least, k, nil)
		if _, added := seen.add(least); !added {
			return true
		} else if !always && !s.evaluator.Invariant(s.config(least)) {
			more = yield(nil, nil)
		} else {
			renamer.canonize(least, k, fixing)
			name := string(fixing.Bytes())
			if sizes[name] == nil {
				sizes[name] = new(big.Rat).SetFrac(renamer.order, fixing)
			}
			more = yield(least, sizes[name])
		}
		more = more && int64(seen.count) <= s.stateLimit
		return more
	}
	k := s.encode(s.System.Zero())
	visit(k)
	for next := 0; more && next < seen.count; next++ {
		copy(k, seen.key(uint32(next)))
		s.eachSuccessor(k, visit)
	}
	if int64(seen.count) > s.stateLimit {
		return s.tooManyStates(nil)
	}
	return nil
}

// eachSuccessor raises one variable from its lowest value, or exchanges two identifiers that follow each other,
// in every way. Such changes lead from the zero configuration to any other.
func (s *space) eachSuccessor(k key, visit func(key) bool) {
	for v, f := range s.fields {
		variable := s.System.Vars[v]
		if variable.Identifier {
			holders := make([]int, s.n)
			for j := range s.n {
				holders[get(k, j*s.slot+f.shift, f.width)] = j
			}
			for id := 1; id < s.n; id++ {
				if s.swapValues(k, v, holders[id-1], holders[id]); !visit(k) {
					return
				}
				s.swapValues(k, v, holders[id-1], holders[id])
			}
			continue
		}
		for j := range s.n {
			at := j*s.slot + f.shift
			for i := uint64(1); get(k, at, f.width) == 0 && i < uint64(variable.Domain(j).Size()); i++ {
				if flip(k, at, i); !visit(k) {
					return
				}
				flip(k, at, i)
			}
		}
	}
}
