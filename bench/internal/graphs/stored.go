package graphs

import (
	"encoding/binary"
	"errors"
	"slices"

	"example.org/settle/results/store"
	"example.org/settle/sim/topology"
)

// Encode returns the set as a folder stores it.
func (s Set) Encode() (stored []store.Graph) {
	for _, g := range s {
		var edges []byte
		for j := range g.N() {
			last := int32(j)
			below, _ := slices.BinarySearch(g.Neighbours(j), last)
			edges = binary.AppendUvarint(edges, uint64(g.Degree(j)-below))
			for _, k := range g.Neighbours(j)[below:] {
				edges, last = binary.AppendUvarint(edges, uint64(k-last)), k
			}
		}
		stored = append(stored, store.Graph{N: g.N(), Edges: edges, Names: g.Names(), Line: g.Line})
	}
	return stored
}

// Decode reads what [Set.Encode] wrote.
func Decode(stored []store.Graph) (set Set, err error) {
	for _, s := range stored {
		var edges [][2]int32
		j, last, left := int32(-1), int32(0), uint64(0)
		for data := s.Edges; len(data) > 0; {
			x, size := binary.Uvarint(data)
			switch {
			case size <= 0 || x > topology.MaxProcesses:
				return nil, errors.New("a number among the edges is out of range")
			case left == 0:
				j, last, left = j+1, j+1, x
			default:
				last, left = last+int32(x), left-1
				edges = append(edges, [2]int32{j, last})
			}
			data = data[size:]
		}
		g, err := topology.Named(s.N, edges, s.Names)
		if err != nil {
			return nil, err
		}
		set = append(set, Graph{g, g.Digest(), s.Line})
	}
	return set, nil
}
