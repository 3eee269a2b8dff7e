package space

import "slices"

const (
	maxBall      = 64 // processes. The states of more seldom come twice, so they are not remembered
	maxMaskWords = 4  // up to here it is quicker to mask a whole key than to gather slots from it
)

// ball is the linked window of one process.
type ball struct {
	members []int // nil if they are more than maxBall
	mask    key   // the bits of their values in a short key, or nil
}

func (s *space) newBall(j int) *ball {
	members, first := []int{j}, 0
	for range s.window.Hops {
		last := len(members)
		for _, p := range members[first:last] {
			for _, q := range s.System.Graph.Neighbours(p) {
				if !slices.Contains(members, int(q)) {
					members = append(members, int(q))
				}
				if len(members) > maxBall {
					return &ball{}
				}
			}
		}
		first = last
	}
	b := &ball{members: members}
	if s.words <= maxMaskWords {
		b.mask = make(key, s.words)
		for _, member := range members {
			for bit := range s.values {
				flip(b.mask, member*s.slot+bit, 1)
			}
		}
	}
	return b
}

// readBall returns the values of a ball's members in k, in the memory of the empty key seen.
func (s *space) readBall(seen key, b *ball, k key) key {
	if b.mask != nil {
		for i, mask := range b.mask {
			seen = append(seen, k[i]&mask)
		}
		return seen
	}
	seen = append(seen, make(key, len(b.members)*s.values/64+1)...)
	for i, member := range b.members {
		for at := 0; at < s.values; at += 64 {
			flip(seen, i*s.values+at, get(k, member*s.slot+at, min(64, s.values-at)))
		}
	}
	return seen
}
