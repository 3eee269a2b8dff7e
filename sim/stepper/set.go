package stepper

import "math/bits"

// processSet is a set of processes in their order. It is a bit set, with a Fenwick tree
// over the counts of its words, so that every operation on one member takes O(log n).
type processSet struct {
	words []uint64
	sums  []int32 // sums[i-1] counts the members in the i&-i words that end with word i-1
	size  int
}

func newProcessSet(n int) processSet {
	words := n/64 + 1
	return processSet{words: make([]uint64, words), sums: make([]int32, words)}
}

func (s *processSet) copy(from *processSet) {
	s.words, s.sums, s.size = append(s.words[:0], from.words...), append(s.sums[:0], from.sums...), from.size
}

func (s *processSet) has(j int) bool { return s.words[j>>6]>>(j&63)&1 != 0 }

func (s *processSet) put(j int, member bool) {
	if s.has(j) == member {
		return
	}
	change := -1
	if member {
		change = 1
	}
	s.words[j>>6] ^= 1 << (j & 63)
	s.size += change
	for i := j>>6 + 1; i <= len(s.sums); i += i & -i {
		s.sums[i-1] += int32(change)
	}
}

// below counts the members less than j, which is at most n.
func (s *processSet) below(j int) int {
	count := bits.OnesCount64(s.words[j>>6] & (1<<(j&63) - 1))
	for i := j >> 6; i > 0; i &= i - 1 {
		count += int(s.sums[i-1])
	}
	return count
}

// nth returns the member that has rank members below it.
func (s *processSet) nth(rank int) int {
	word := 0
	for step := 1 << (bits.Len(uint(len(s.sums))) - 1); step > 0; step >>= 1 {
		if next := word + step; next <= len(s.sums) {
			sum := int(s.sums[next-1])
			passed := (sum - rank - 1) >> 63 // all ones if these words have too few, without a branch
			word, rank = word+step&passed, rank-sum&passed
		}
	}
	members, j := s.words[word], word<<6
	for half := 32; half > 0; half >>= 1 {
		low := bits.OnesCount64(members & (1<<half - 1))
		passed := (low - rank - 1) >> 63
		members, j, rank = members>>(half&passed), j+half&passed, rank-low&passed
	}
	return j
}

// all yields the members in rising order.
func (s *processSet) all(yield func(j int) bool) {
	for rank := 0; rank < s.size; {
		first := s.nth(rank) &^ 63
		for members := s.words[first>>6]; members != 0; members, rank = members&(members-1), rank+1 {
			if !yield(first + bits.TrailingZeros64(members)) {
				return
			}
		}
	}
}
