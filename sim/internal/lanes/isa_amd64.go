package lanes

import "golang.org/x/sys/cpu"

func vectorSets() []*InstructionSet {
	var sets []*InstructionSet
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX2 {
		sets = append(sets, assembled("avx512", runAVX512, pickAVX512, exchangeAVX512, transposeBitsAVX512,
			transposeBytesAVX512))
	}
	if cpu.X86.HasAVX2 {
		sets = append(sets, assembled("avx2", runAVX2, pickAVX2, exchangeAVX2, transposeBitsAVX2, transposeBytesAVX2))
	}
	for _, set := range sets {
		set.narrow = assembled("narrow", runNarrow, pickNarrow, exchangeNarrow, transposeBitsNarrow, transposeBytesNarrow)
	}
	return sets
}

func runAVX512(code *instruction, planes *Vector, row *segment, stride, rows int, links *uint32)
func pickAVX512(chosen, candidates *segment, stride, rows int, rank *Vector, rankBits int, active *Vector)
func exchangeAVX512(taps []tap, planes *Vector, columns, writer, reader *segment, stride, rows int)
func transposeBitsAVX512(block *[8]Vector)
func transposeBytesAVX512(block *[64]Vector)

func runAVX2(code *instruction, planes *Vector, row *segment, stride, rows int, links *uint32)
func pickAVX2(chosen, candidates *segment, stride, rows int, rank *Vector, rankBits int, active *Vector)
func exchangeAVX2(taps []tap, planes *Vector, columns, writer, reader *segment, stride, rows int)
func transposeBitsAVX2(block *[8]Vector)
func transposeBytesAVX2(block *[64]Vector)
