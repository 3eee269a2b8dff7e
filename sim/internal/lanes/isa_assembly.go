//go:build amd64 || arm64

package lanes

import "unsafe"

// assembled hands the assembly loops their addresses. A stride is the size of a strip in bytes.
func assembled(
	name string,
	run func(code *instruction, planes *Vector, row *segment, stride, rows int, links *uint32),
	pick func(chosen, candidates *segment, stride, rows int, rank *Vector, rankBits int, active *Vector),
	exchange func(taps []tap, planes *Vector, columns, writer, reader *segment, stride, rows int),
	transposeBits func(block *[8]Vector),
	transposeBytes func(block *[64]Vector),
) *InstructionSet {
	stride := func(m *Machine) int { return m.layout.height() * segmentBytes }
	return &InstructionSet{
		Name: name,
		run: func(m *Machine, p *Program, first, end int, links []uint32) {
			run(&p.code[0], &m.planes[0], &m.segments[first], stride(m), end-first, unsafe.SliceData(links))
		},
		pick: func(m *Machine, chosen, candidates Column, rank []Plane, active Plane) {
			pick(m.segment(chosen, 0, 0), m.segment(candidates, 0, 0), stride(m), m.layout.rows, m.At(rank[0]),
				len(rank), m.At(active))
		},
		exchange: func(m *Machine, taps []tap, writer, reader Column) {
			exchange(taps, &m.planes[0], &m.segments[0], m.segment(writer, 0, 0), m.segment(reader, 0, 0), stride(m),
				m.layout.rows)
		},
		transposeBits:  transposeBits,
		transposeBytes: transposeBytes,
		fetchWindows:   fetchWindows,
		putWindows:     putWindows,
	}
}

func runNarrow(code *instruction, planes *Vector, row *segment, stride, rows int, links *uint32)
func pickNarrow(chosen, candidates *segment, stride, rows int, rank *Vector, rankBits int, active *Vector)
func exchangeNarrow(taps []tap, planes *Vector, columns, writer, reader *segment, stride, rows int)
func transposeBitsNarrow(block *[8]Vector)
func transposeBytesNarrow(block *[64]Vector)

func putWindows(r *Rings, words, random *[Width]uint64) (nearEnds int)
func fetchWindows(r *Rings, words *[Width]uint64)
