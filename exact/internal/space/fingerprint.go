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
	inverse uint64      // of the prime, modulo 2^64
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
	f.inverse = new(big.Int).ModInverse(new(big.Int).SetUint64(f.prime), new(big.Int).Lsh(big.NewInt(1), 64)).Uint64()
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

// scaled returns x·y/2^64 modulo the prime, by Montgomery's method, which needs no division.
// The constant factor does no harm to a hash.
func (f *fingerprint) scaled(x, y uint64) uint64 {
	hi, lo := bits.Mul64(x, y)
	multiple, _ := bits.Mul64(lo*f.inverse, f.prime)
	return f.minus(hi, multiple)
}

// minus returns x - y modulo the prime.
func (f *fingerprint) minus(x, y uint64) uint64 { return min(x-y, x-y+f.prime) }

// slotOf returns the bits of process j's slot in k, or a hash of them if they are many.
func (f *fingerprint) slotOf(k key, j int) uint64 {
	own := get(k, j*f.slot, min(64, f.slot))
	for at := 64; at < f.slot; at += 64 {
		own = mix(own) ^ get(k, j*f.slot+at, min(64, f.slot-at))
	}
	return own
}

// reset works out the sums of a state.
func (f *fingerprint) reset(k key) {
	clear(f.sums)
	for j := range f.n {
		for i := range f.sums {
			hash, place := f.hashed(i, j, f.slotOf(k, j))
			f.subtract(i, place, f.minus(0, hash))
		}
	}
}

// hashed returns the hash and the place of process j's slot in the image that sums[i] is for.
func (f *fingerprint) hashed(i, j int, slot uint64) (hash uint64, place int) {
	if i > 0 {
		m := &f.group.maps[i-1]
		slot, j = uint64(m.slots[slot]), f.place(m, j)
	}
	return mix(slot) >> 4, j
}

func (f *fingerprint) subtract(i, place int, hash uint64) {
	sums := &f.sums[i]
	sums[0] = f.minus(sums[0], f.scaled(hash, f.weights[0][place]))
	sums[1] = f.minus(sums[1], f.scaled(hash, f.weights[1][place]))
}

// change brings the sums up to date for a new slot at process j.
func (f *fingerprint) change(j int, old, now uint64) {
	for i := range f.sums {
		from, place := f.hashed(i, j, old)
		to, _ := f.hashed(i, j, now)
		f.subtract(i, place, f.minus(from, to))
	}
}

func (f *fingerprint) value() (hash uint64) {
	for _, sums := range f.sums {
		hash += mix(f.scaled(f.scaled(sums[0], sums[0]), sums[1]))
	}
	return hash
}
