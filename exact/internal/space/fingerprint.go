package space

import (
	"math/big"
	"math/bits"
)

// fingerprint is a hash of a state that its images under the group share, and that is
// kept up to date in constant time as a slot changes. So states with different
// fingerprints are different states of the graph.
//
// With h(j) a hash of slot j, and w an n-th root of 1 modulo a prime, a rotation multiplies A = Σ h(j)·w^j
// by a power of w and divides B = Σ h(j)·w^-2j by its square. So A²·B stays.
type fingerprint struct {
	*space
	prime   uint64
	weights [2][]uint64 // of each process in the two sums
	sums    [][2]uint64 // of the state, and then of its image under each map
}

// newFingerprint picks a prime that is 1 modulo n, so that it has an n-th root of 1, and sets the weights.
func (s *space) newFingerprint() *fingerprint {
	n := uint64(s.n)
	f := &fingerprint{space: s, prime: 1<<61/n*n + 1, sums: make([][2]uint64, 1+len(s.group.maps))}
	for !new(big.Int).SetUint64(f.prime).ProbablyPrime(0) {
		f.prime += n
	}
	powers := f.rootPowers()
	for j := range n {
		up, down := powers[j], powers[2*(n-j)%n]
		if !s.group.rotations {
			up, down = mix(j)%f.prime, mix(n+j)%f.prime
		}
		f.weights[0], f.weights[1] = append(f.weights[0], up), append(f.weights[1], down)
	}
	return f
}

// rootPowers returns the n different powers of an n-th root of 1.
func (f *fingerprint) rootPowers() (powers []uint64) {
	prime, exponent := new(big.Int).SetUint64(f.prime), new(big.Int).SetUint64((f.prime-1)/uint64(f.n))
	for base := int64(2); len(powers) < f.n; base++ {
		root := new(big.Int).Exp(big.NewInt(base), exponent, prime).Uint64()
		powers = append(powers[:0], 1)
		for power := root; power != 1; power = f.times(power, root) {
			powers = append(powers, power)
		}
	}
	return powers
}

func (f *fingerprint) times(x, y uint64) uint64 {
	hi, lo := bits.Mul64(x, y)
	_, remainder := bits.Div64(hi, lo, f.prime)
	return remainder
}

// count adds process j's slot in k to the sums, or takes it out.
func (f *fingerprint) count(k key, j int, out bool) {
	var own uint64
	for at := 0; at < f.slot; at += 64 {
		own = mix(own) ^ get(k, j*f.slot+at, min(64, f.slot-at))
	}
	for i := range f.sums {
		slot, place := own, j
		if i > 0 {
			m := &f.group.maps[i-1]
			slot, place = mix(0)^uint64(m.slots[get(k, j*f.slot, f.slot)]), f.place(m, j)
		}
		for side, weights := range f.weights {
			term := f.times(mix(slot)>>4, weights[place])
			if out {
				term = f.prime - term
			}
			if f.sums[i][side] += term; f.sums[i][side] >= f.prime {
				f.sums[i][side] -= f.prime
			}
		}
	}
}

func (f *fingerprint) value() (hash uint64) {
	for _, sums := range f.sums {
		hash += mix(f.times(f.times(sums[0], sums[0]), sums[1]))
	}
	return hash
}
