package space

import (
	"cmp"
	"math/big"
	"slices"

	"example.org/settle/exact/internal/automorphism"
)

// sorter finds canonical forms under the reorderings of classes, by sorting the blocks of each.
//
// Without pointers it sorts by the slots. With them it sorts by labels that do not depend on the processes'
// numbers, and breaks each tie in every way that can make a difference, as programs for graph isomorphism do.
type sorter struct {
	*space
	classes  []automorphism.Class
	pointers []field
	slots    []uint64
	targets  []int // by pointer and process: the process that it names, or -1
	counting bool

	identity, images, held, ranks []int
	values, next                  []uint64
	arranged                      key
}

func (s *space) newSorter() *sorter {
	r := s.group.renamings
	t := &sorter{space: s, classes: r.Classes, pointers: r.pointers, images: make([]int, s.n), next: make([]uint64, s.n),
		arranged: make(key, s.words)}
	for j := range s.n {
		t.identity = append(t.identity, j)
	}
	return t
}

// canonize writes the canonical form of a state into out. It may change the slots. If fixing
// is not nil, it is set to the number of reorderings that leave the state as it is.
func (t *sorter) canonize(out key, slots []uint64, fixing *big.Int) {
	if len(t.pointers) > 0 && len(t.classes) > 0 {
		t.slots, t.counting = slots, fixing != nil
		best := t.search(t.firstLabels(), false)
		if copy(out, best.least); fixing != nil {
			fixing.Set(best.ways)
		}
		return
	}
	if fixing != nil {
		fixing.SetInt64(1)
	}
	for _, class := range t.classes {
		t.sort(class, slots, nil)
		for i, run := 1, int64(1); fixing != nil && i < len(class); i++ {
			if run++; compareBlocks(slots, class[i-1], class[i]) != 0 {
				run = 1
			} else {
				fixing.Mul(fixing, big.NewInt(run))
			}
		}
	}
	clear(out)
	for j, slot := range slots {
		flip(out, j*t.slot, slot)
	}
}

func compareBlocks(values []uint64, a, b []int) int {
	for i, j := range a {
		if values[j] != values[b[i]] {
			return cmp.Compare(values[j], values[b[i]])
		}
	}
	return 0
}

// sort puts the values of a class's blocks in rising order. It moves the holders along, if there are any.
func (t *sorter) sort(class automorphism.Class, values []uint64, holders []int) {
	if len(class) == 2 { // as all through a binary tree
		if compareBlocks(values, class[0], class[1]) > 0 {
			for i, a := range class[0] {
				b := class[1][i]
				if values[a], values[b] = values[b], values[a]; holders != nil {
					holders[a], holders[b] = holders[b], holders[a]
				}
			}
		}
		return
	}
	t.ranks, t.values, t.held = append(t.ranks[:0], t.identity[:len(class)]...), t.values[:0], t.held[:0]
	slices.SortFunc(t.ranks, func(a, b int) int { return compareBlocks(values, class[a], class[b]) })
	for _, block := range t.ranks {
		for _, j := range class[block] {
			if t.values = append(t.values, values[j]); holders != nil {
				t.held = append(t.held, holders[j])
			}
		}
	}
	at := 0
	for _, block := range class {
		for _, j := range block {
			if values[j] = t.values[at]; holders != nil {
				holders[j] = t.held[at]
			}
			at++
		}
	}
}

// firstLabels follows the pointers, and labels each process by the rest of its slot.
func (t *sorter) firstLabels() []uint64 {
	labels := slices.Clone(t.slots)
	t.targets = t.targets[:0]
	for _, f := range t.pointers {
		for j, slot := range t.slots {
			port, target := slot>>f.shift&(1<<f.width-1), -1
			if port != 0 {
				target = t.System.Through(j, int64(port))
			}
			t.targets, labels[j] = append(t.targets, target), labels[j]^port<<f.shift
		}
	}
	return labels
}

// refine mixes into each label those at the other ends of the pointers from and to its process.
func (t *sorter) refine(labels []uint64) {
	const rounds = 3 // any number is right; more leave fewer ties
	for range rounds {
		for j, label := range labels {
			t.next[j] = mix(label)
		}
		for p := range t.pointers {
			for j, target := range t.targets[p*t.n:][:t.n] {
				if target >= 0 {
					t.next[j] += mix(mix(labels[target]) + uint64(2*p+1))
					t.next[target] += mix(mix(labels[j]) + uint64(2*p+2))
				}
			}
		}
		copy(labels, t.next)
	}
}

// arrangement is what a search finds.
type arrangement struct {
	// least is the least state that it comes to, followed by the places there of the blocks that were singled out.
	// Two ways agree in all that just if a symmetry of the state takes the one to the other.
	least        key
	leastHolders []int
	ways         *big.Int // how often, if that is counted
	first        key      // the first state that it comes to
	firstHolders []int    // the process that goes to each place in that
}

// search breaks the ties between labels in every way or, if hasty, in only the first. It changes the labels.
func (t *sorter) search(labels []uint64, hasty bool) arrangement {
	t.refine(labels)
	sorted, holders := slices.Clone(labels), slices.Clone(t.identity)
	for _, class := range t.classes {
		t.sort(class, sorted, holders)
	}
	tied := t.outermostTie(sorted)
	if tied == nil {
		k := slices.Clone(t.arrange(holders))
		return arrangement{k, holders, big.NewInt(1), k, holders}
	}
	if t.interchangeable(tied, holders) {
		for i, block := range tied {
			labels[holders[block[0]]] += uint64(i)
		}
		found := t.search(labels, hasty)
		if t.counting {
			found.ways.Mul(found.ways, new(big.Int).MulRange(1, int64(len(tied))))
		}
		return found
	}
	return t.branch(labels, holders, tied, hasty)
}

// branch singles out each of the tied blocks in turn. It skips one that a symmetry of the state takes to an earlier one.
func (t *sorter) branch(labels []uint64, holders []int, tied [][]int, hasty bool) (best arrangement) {
	var tried []arrangement
	var marks [][]uint64
	for i, block := range tied {
		marked := slices.Clone(labels)
		for _, place := range block {
			marked[holders[place]]++
		}
		if hasty {
			return t.search(marked, true)
		}
		var found arrangement
		if i > 0 {
			probe := t.search(slices.Clone(marked), true)
			for e, earlier := range tried {
				sameMark := func(a, b int) bool { return marks[e][a] == marked[b] }
				if slices.Equal(earlier.first, probe.first) && slices.EqualFunc(earlier.firstHolders, probe.firstHolders, sameMark) {
					found = earlier
					break
				}
			}
		}
		if found.least == nil {
			found = t.search(slices.Clone(marked), false)
			place := slices.IndexFunc(found.leastHolders, func(j int) bool { return marked[j] != labels[j] })
			found.least = append(slices.Clip(found.least), uint64(place))
			tried, marks = append(tried, found), append(marks, marked)
		}
		switch order := slices.Compare(found.least, best.least); {
		case i == 0:
			best = found
		case order < 0:
			best.least, best.leastHolders, best.ways = found.least, found.leastHolders, found.ways
		case order == 0 && t.counting:
			best.ways = new(big.Int).Add(best.ways, found.ways)
		}
	}
	return best
}

// outermostTie returns some blocks with equal labels. The blocks that hold them have no such tie.
func (t *sorter) outermostTie(sorted []uint64) [][]int {
	for _, class := range slices.Backward(t.classes) {
		for first := range len(class) - 1 {
			end := first + 1
			for end < len(class) && compareBlocks(sorted, class[first], class[end]) == 0 {
				end++
			}
			if end > first+1 {
				return class[first:end]
			}
		}
	}
	return nil
}

// interchangeable reports whether tied blocks are single processes that every reordering leaves as they are.
// So they are if no pointer names them, and theirs name the same processes.
func (t *sorter) interchangeable(tied [][]int, holders []int) bool {
	first := holders[tied[0][0]]
	for _, block := range tied {
		j := holders[block[0]]
		if len(block) > 1 || slices.Contains(t.targets, j) {
			return false
		}
		differ := t.slots[j] ^ t.slots[first]
		for p, f := range t.pointers {
			if differ &^= (1<<f.width - 1) << f.shift; t.targets[p*t.n+j] != t.targets[p*t.n+first] {
				return false
			}
		}
		if differ != 0 {
			return false
		}
	}
	return true
}

// arrange returns the state in which each place has the slot of its holder. The next call overwrites it.
func (t *sorter) arrange(holders []int) key {
	for place, j := range holders {
		t.images[j] = place
	}
	t.rename(t.arranged, t.slots, t.images)
	return t.arranged
}
