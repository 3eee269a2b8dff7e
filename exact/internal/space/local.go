package space

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/sim/network"
)

// Bounds on a cluster, and on the sets that a worker remembers.
const (
	maxCluster     = 64
	maxClusterSets = 1 << 16
	maxKeptSets    = 1 << 18
)

// cluster is the shape of a connected set of privileged processes. The locally central daemon acts
// on each cluster independently, but for drawing again when nobody moves. Sets of members are bit masks.
type cluster struct {
	adjacent []uint64 // the neighbours of each member
	sets     []uint64 // those with no two neighbours, the empty one first
	shares   []share  // the chance that just a set moves; nil until it is needed
	some     float64  // the chance that somebody moves
	idle     map[uint64]*big.Int
}

// localDaemon holds the clusters of the loaded state.
type localDaemon struct {
	shapes   map[string]*cluster
	kept     int
	clusters []*cluster
	members  []int // of all the clusters, one after another
	chosen   []int // the set of each cluster, in the step that is being visited
	place    []int // by process: 1 + its place in its cluster
	name     []byte
	adjacent []uint64
}

// findClusters splits the movers into clusters.
func (s *stepLister) findClusters() error {
	d := &s.local
	if d.place == nil || d.kept > maxKeptSets {
		d.place, d.shapes, d.kept = make([]int, s.n), map[string]*cluster{}, 0
	}
	clear(d.place)
	d.clusters, d.members = d.clusters[:0], d.members[:0]
	for _, root := range s.movers {
		if d.place[root] != 0 {
			continue
		}
		first := len(d.members)
		d.members, d.place[root], d.name, d.adjacent = append(d.members, root), 1, d.name[:0], d.adjacent[:0]
		for i := first; i < len(d.members); i++ {
			var adjacent uint64
			for _, q := range s.System.Graph.Neighbours(d.members[i]) {
				if !s.behaviour[q].privileged {
					continue
				} else if d.place[q] == 0 {
					d.members = append(d.members, int(q))
					d.place[q] = len(d.members) - first
				}
				adjacent |= 1 << (d.place[q] - 1)
			}
			if len(d.members)-first > maxCluster {
				return limit.Passed("privileged processes that adjoin", maxCluster)
			}
			d.name, d.adjacent = binary.AppendUvarint(d.name, adjacent), append(d.adjacent, adjacent)
		}
		c := d.shapes[string(d.name)]
		if c == nil {
			c = &cluster{adjacent: slices.Clone(d.adjacent)}
			if !c.listSets(0, c.all()) {
				return limit.Passed("choices of the daemon among processes that adjoin", maxClusterSets)
			}
			d.shapes[string(d.name)], d.kept = c, d.kept+len(c.sets)
		}
		d.clusters = append(d.clusters, c)
	}
	return nil
}

func (c *cluster) all() uint64 { return 1<<len(c.adjacent) - 1 }

// listSets adds a set, and all that extend it by some of the free members, unless they are too many.
func (c *cluster) listSets(set, free uint64) bool {
	c.sets = append(c.sets, set)
	for ; free != 0; free &= free - 1 {
		if i := bits.TrailingZeros64(free); !c.listSets(set|1<<i, free&(free-1)&^c.adjacent[i]) {
			return false
		}
	}
	return len(c.sets) <= maxClusterSets
}

// around returns the neighbours of a set's members.
func (c *cluster) around(set uint64) (neighbours uint64) {
	for ; set != 0; set &= set - 1 {
		neighbours |= c.adjacent[bits.TrailingZeros64(set)]
	}
	return neighbours
}

// Member i throws a die of 2^b faces, and volunteers on one of them. Chances are counted in throws of the dice.
func (c *cluster) dieBits(i int) int { return network.VolunteerBits(bits.OnesCount64(c.adjacent[i])) }

// throws multiplies count by the throws of a set's dice: all of them, or only those with no volunteer.
func (c *cluster) throws(count *big.Int, set uint64, noVolunteer bool) *big.Int {
	var factor big.Int
	for ; set != 0; set &= set - 1 {
		count.Mul(count, factor.SetInt64(1<<c.dieBits(bits.TrailingZeros64(set))-network.Truth(noVolunteer)))
	}
	return count
}

// idleThrows counts the throws of a set's dice in which each volunteer has a neighbour among the set's volunteers.
func (c *cluster) idleThrows(set uint64) *big.Int {
	if count := c.idle[set]; count != nil {
		return count
	}
	part := set & -set
	for wider := part; ; part = wider {
		if wider |= c.around(part) & set; wider == part {
			break
		}
	}
	if part == set {
		c.idle[set] = c.signedThrows(set, set)
	} else {
		c.idle[set] = new(big.Int).Mul(c.idleThrows(part), c.idleThrows(set&^part))
	}
	return c.idle[set]
}

// signedThrows counts the throws of a set's dice in which none of the suspects is a lone
// volunteer, by inclusion and exclusion.
func (c *cluster) signedThrows(set, suspects uint64) *big.Int {
	if suspects == 0 {
		return c.throws(big.NewInt(1), set, false)
	}
	i := bits.TrailingZeros64(suspects)
	near := c.adjacent[i] | 1<<i
	lone := c.throws(c.signedThrows(set&^near, suspects&^near), set&c.adjacent[i], true)
	return lone.Sub(c.signedThrows(set, suspects&^(1<<i)), lone)
}

// weigh fills in the chances. Just a set moves if its members volunteer, its neighbours do not, and the rest are idle.
func (c *cluster) weigh() {
	c.idle = map[uint64]*big.Int{}
	total := c.throws(big.NewInt(1), c.all(), false)
	for _, set := range c.sets {
		near := c.around(set)
		count := c.throws(new(big.Int).Set(c.idleThrows(c.all()&^set&^near)), near, true)
		c.shares = append(c.shares, newShare(new(big.Rat).SetFrac(count, total)))
	}
	c.some, c.idle = newShare(new(big.Rat).Sub(certain, c.shares[0].exact)).rounded, nil
}

// localFanOut is fanOut for the locally central daemon.
func (s *stepLister) localFanOut() (float64, error) {
	if err := s.findClusters(); err != nil {
		return 0, err
	}
	product, members := 1.0, s.local.members
	for _, c := range s.local.clusters {
		sum := 0.0
		for _, set := range c.sets {
			ways := 1.0
			for ; set != 0; set &= set - 1 {
				ways *= float64(len(s.behaviour[members[bits.TrailingZeros64(set)]].outcomes))
			}
			sum += ways
		}
		product, members = product*sum, members[len(c.adjacent):]
	}
	return product - 1, nil
}

// eachLocal is each for the locally central daemon.
func (s *stepLister) eachLocal() {
	d := &s.local
	if s.findClusters() != nil {
		return // fanOut has refused the state
	}
	// The chance that somebody moves is summed by the first cluster in which somebody does, with no subtraction.
	some, none := 0.0, 1.0
	for _, c := range d.clusters {
		if c.shares == nil && !s.AnyRule && !s.Adversary {
			c.weigh()
		}
		some, none = some+none*c.some, none*s.chanceOf(c, 0)
	}
	s.roundings = 5*len(d.clusters) + 1
	var movers []int
	var choose func(members []int, chance float64) bool
	choose = func(members []int, chance float64) bool {
		at := len(d.chosen)
		if at == len(d.clusters) {
			s.sorted = append(s.sorted[:0], movers...)
			slices.Sort(s.sorted)
			return s.combine(s.sorted, chance)
		}
		c, before, more := d.clusters[at], len(movers), true
		for i := 0; more && i < len(c.sets); i++ {
			movers, d.chosen = movers[:before], append(d.chosen[:at], i)
			for set := c.sets[i]; set != 0; set &= set - 1 {
				movers = append(movers, members[bits.TrailingZeros64(set)])
			}
			more = choose(members[len(c.adjacent):], chance*s.chanceOf(c, i))
		}
		return more
	}
	if d.chosen = d.chosen[:0]; s.AnyRule {
		some = 1
	}
	choose(d.members, 1/some)
}

// chanceOf returns the chance that just one of a cluster's sets moves, where chances mean anything.
func (s *stepLister) chanceOf(c *cluster, set int) float64 {
	if s.AnyRule || s.Adversary {
		return 1
	}
	return c.shares[set].rounded
}

// exactChoice returns the chance of the chosen sets, given that somebody moves.
func (d *localDaemon) exactChoice() *big.Rat {
	chance, none := big.NewRat(1, 1), big.NewRat(1, 1)
	for i, c := range d.clusters {
		chance.Mul(chance, c.shares[d.chosen[i]].exact)
		none.Mul(none, c.shares[0].exact)
	}
	return chance.Quo(chance, none.Sub(certain, none))
}
