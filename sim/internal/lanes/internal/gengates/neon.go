package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// NEON selects bits by a mask in one instruction, but only over one of its three operands. So the search here is for
// a sequence of instructions on registers, and not for a formula.

// neonRegisters are the three inputs, and one that stays zero. The result goes to the first, and a spare register
// would shorten no sequence. The zeros let a selection stand in for BIC, which Go's assembler lacks.
var neonRegisters = [...]string{"A", "B", "C", "ZEROS"}

const inputs = 3

// neonOperators take their operands in the order of Go's assembler.
var neonOperators = []struct {
	mnemonic string
	apply    func(m, n, d uint8) uint8
}{
	{"VEOR", func(m, n, _ uint8) uint8 { return m ^ n }},
	{"VAND", func(m, n, _ uint8) uint8 { return m & n }},
	{"VORR", func(m, n, _ uint8) uint8 { return m | n }},
	{"VBSL", func(m, n, d uint8) uint8 { return n&d | m&^d }},
	{"VBIT", func(m, n, d uint8) uint8 { return n&m | d&^m }},
	{"VBIF", func(m, n, d uint8) uint8 { return d&m | n&^m }},
}

// neonState is the truth table in each register.
type neonState [len(neonRegisters)]uint8

type neonInstruction struct{ op, m, n, d int }

func (in neonInstruction) String() string {
	return fmt.Sprintf("%s %s.B16, %s.B16, %s.B16",
		neonOperators[in.op].mnemonic, neonRegisters[in.m], neonRegisters[in.n], neonRegisters[in.d])
}

// successors yields each instruction with the state after it.
func (s neonState) successors(yield func(neonInstruction, neonState) bool) {
	for op, operator := range neonOperators {
		for d := range inputs {
			for operands := range len(s) * len(s) {
				m, n := operands/len(s), operands%len(s)
				after := s
				after[d] = operator.apply(s[m], s[n], s[d])
				if !yield(neonInstruction{op, m, n, d}, after) {
					return
				}
			}
		}
	}
}

// shortestNEON finds a shortest sequence for each truth table that maps zeros to zero, breadth first.
func shortestNEON() map[uint8][]neonInstruction {
	start := neonState{0xf0, 0xcc, 0xaa, 0}
	reached := map[neonState][]neonInstruction{start: nil}
	found := map[uint8][]neonInstruction{start[0]: nil}
	for queue := []neonState{start}; len(found) < 128; queue = queue[1:] {
		for in, after := range queue[0].successors {
			if _, known := reached[after]; known {
				continue
			}
			reached[after], queue = append(slices.Clone(reached[queue[0]]), in), append(queue, after)
			if _, known := found[after[0]]; !known {
				found[after[0]] = reached[after]
			}
		}
	}
	return found
}

// neonGates writes each table's instructions, and whether it needs b and c.
func neonGates(formulas map[uint8]*formula) []byte {
	sequences, asm := shortestNEON(), bytes.NewBufferString(header)
	need := map[bool]string{true: "NEEDED", false: "UNNEEDED"}
	for table := 0; table < 256; table += 2 {
		var code []string
		for _, in := range sequences[uint8(table)] {
			code = append(code, in.String())
		}
		if code == nil {
			code = []string{"NOP"}
		}
		f := formulas[uint8(table)]
		fmt.Fprintf(asm, "#define FORMULA%02X(A, B, C) %s\n", table, strings.Join(code, "; "))
		fmt.Fprintf(asm, "GATE(0x%02[1]x, FORMULA%02[1]X, %[2]s, %[3]s", table, need[f.reads("b")], need[f.reads("c")])
		fmt.Fprintf(asm, ", gate%02[1]x0, gate%02[1]x4, gate%02[1]x8, gate%02[1]xc)\n", table)
	}
	return asm.Bytes()
}
