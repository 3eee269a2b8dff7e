package lanes

// Every arm64 processor that Go runs on has NEON, and the loops use no extension of it.
func vectorSets() []*InstructionSet {
	neon := assembled("neon", runNEON, pickNEON, exchangeNEON, transposeBitsNEON, transposeBytesNEON)
	neon.narrow = assembled("narrow", runNarrow, pickNarrow, exchangeNarrow, transposeBitsNarrow, transposeBytesNarrow)
	return []*InstructionSet{neon}
}

func runNEON(code *instruction, planes *Vector, row *segment, stride, rows int, links *uint32)
func pickNEON(chosen, candidates *segment, stride, rows int, rank *Vector, rankBits int, active *Vector)
func exchangeNEON(taps []tap, planes *Vector, columns, writer, reader *segment, stride, rows int)
func transposeBitsNEON(block *[8]Vector)
func transposeBytesNEON(block *[64]Vector)
