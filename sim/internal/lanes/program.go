package lanes

import "math/bits"

// Program is a compiled circuit.
type Program struct {
	code []instruction // ends with opEnd
}

// instruction is one operation on whole planes. Operands are offsets in bytes.
type instruction struct {
	op, to, a, b, c uint32
}

// An op is a kind, shifted left by hintBits, plus hints that an instruction set may ignore.
const (
	holdsB   = 1 << iota // b is the last b that was loaded, or is not needed
	holdsC               // likewise
	holdsA               // a is the last result, or is not needed
	noStore              // the result is read only as the next a
	hintBits = iota
)

// The first kinds are the gates, by half their truth table: bit 4a+2b+c of the
// table is the output, and is 0 for zeros.
const (
	opLoadRow  = (128 + iota) << hintBits // plane to := row a
	opRandom                              // plane to := random bits
	opStoreRow                            // row to := plane a
	opEnd
	opLoadLinked  // opLoadRow, at the row that entry b of the table gives
	opStoreLinked // likewise
	opEndLinked   // the table moves on by b
	opCount
)

func gateOp(table uint8) uint32 { return uint32(table/2) << hintBits }

func (in *instruction) kind() uint32 { return in.op >> hintBits << hintBits }
func (in *instruction) isGate() bool { return in.op < opLoadRow }
func (in *instruction) table() uint8 { return uint8(in.op>>hintBits) * 2 }

// Cost estimates one run in cycles of an AVX-512 core. It is the same on every
// machine, so choices that shape a random stream may rest on it.
func (p *Program) Cost() int { return 8 * len(p.code) }

func runPortable(m *Machine, p *Program, first, end int, links []uint32) {
	plane := func(offset uint32) *Vector { return &m.planes[offset/vectorBytes] }
	height := m.layout.height()
	for row := first; row < end; row++ {
		for i := range p.code {
			switch in := &p.code[i]; in.kind() {
			case opStoreRow, opStoreLinked:
				at := int(in.to/segmentBytes) + in.row(row, links)
				for strip := range strips {
					m.segments[at+strip*height] = *plane(in.a).segment(strip)
				}
			case opRandom:
				fillRandom(plane(in.to), (*[4]Vector)(m.planes[generator:]))
			case opLoadRow, opLoadLinked:
				at := int(in.a/segmentBytes) + in.row(row, links)
				for strip := range strips {
					*plane(in.to).segment(strip) = m.segments[at+strip*height]
				}
			case opEnd:
			case opEndLinked:
				links = links[in.b/linkBytes:]
			default:
				gate(in.table(), plane(in.to), plane(in.a), plane(in.b), plane(in.c))
			}
		}
	}
}

// row returns the row that a load or a store counts from.
func (in *instruction) row(own int, links []uint32) int {
	if links == nil {
		return own
	}
	return int(links[in.b/linkBytes] / segmentBytes)
}

// fillRandom advances each stream of xoshiro256++ (Blackman and Vigna) once.
func fillRandom(to *Vector, state *[4]Vector) {
	for w := range to {
		s0, s1, s2, s3 := state[0][w], state[1][w], state[2][w], state[3][w]
		to[w] = bits.RotateLeft64(s0+s3, 23) + s0
		s2 ^= s0
		s3 ^= s1
		state[0][w], state[1][w], state[2][w], state[3][w] = s0^s3, s1^s2, s2^s1<<17, bits.RotateLeft64(s3, 45)
	}
}
