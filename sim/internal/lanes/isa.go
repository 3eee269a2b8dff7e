package lanes

// InstructionSet is one implementation of the loops. The portable one defines what they compute.
type InstructionSet struct {
	Name string

	narrow *InstructionSet // works on the first NarrowWidth lanes alone; nil where there is none

	run            func(m *Machine, p *Program, first, end int, links []uint32)
	pick           func(m *Machine, chosen, candidates Column, rank []Plane, active Plane)
	exchange       func(m *Machine, taps []tap, writer, reader Column)
	transposeBits  func(block *[8]Vector)
	transposeBytes func(block *[64]Vector)
	putWindows     func(r *Rings, words, random *[Width]uint64) (nearEnds int)
	fetchWindows   func(r *Rings, words *[Width]uint64)
}

// InstructionSets returns those that this processor has, fastest first.
func InstructionSets() []*InstructionSet {
	return append(vectorSets(), &InstructionSet{
		Name:           "portable",
		run:            runPortable,
		pick:           pickPortable,
		exchange:       exchangePortable,
		transposeBits:  transposeBitsPortable,
		transposeBytes: transposeBytesPortable,
		putWindows:     putWindowsPortable,
		fetchWindows:   fetchWindowsPortable,
	})
}
