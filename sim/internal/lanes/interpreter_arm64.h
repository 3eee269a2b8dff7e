// The interpreter of programs on arm64. Like the other loops, it leaves R18 to the system, R27 to the assembler,
// and R28 to R30 to Go's runtime. A function may overwrite every other register.
//
// R0: the instruction    R2: the row, in the first strip    R4: rows left       R6: the program
// R1: the planes         R3: the stride of strips           R5: the handlers    R7: the table of a linked program
// R8..R11: the addresses of a, b, c and the result

#define ZEROS V31

#define JUMP MOVD (R5)(R8<<3), R8; JMP (R8)
#define DISPATCH MOVWU instruction_op(R0), R8; JUMP

// The op is an instruction's first field, so its load also moves R0 on.
#define NEXT MOVWU.W instruction__size(R0), R8; JUMP

#define ADDRESS(field, base, to) MOVWU field(R0), to; ADD base, to
#define A_LOADED ADDRESS(instruction_a, R1, R8); LOAD_PLANE
#define STORED ADDRESS(instruction_to, R1, R11); STORE_PLANE
#define LOADED_ROW ADDRESS(instruction_a, R2, R8); LOAD_ROW
#define STORED_ROW ADDRESS(instruction_to, R2, R11); STORE_ROW

// The sum wraps at 32 bits, as it does where the offset is worked out.
#define LINK(field, to) \
	MOVWU instruction_b(R0), R9; \
	MOVWU (R7)(R9), R9; \
	MOVWU field(R0), to; \
	ADDW  R9, to; \
	ADD   R2, to
#define LOADED_LINKED LINK(instruction_a, R8); LOAD_ROW
#define STORED_LINKED LINK(instruction_to, R11); STORE_ROW

#define COUNT_ROW(done) SUB $1, R4; CBZ R4, done
#define NEXT_ROW ADD $const_segmentBytes, R2
#define NEXT_LINKS MOVWU instruction_b(R0), R8; ADD R8, R7
#define RESTART MOVD R6, R0; DISPATCH
#define FINISH RET

#define NEEDED(code) code
#define UNNEEDED(code) NOP

// There are no registers to spare for b and c, so one handler serves with and without their hints.
#define VARIANT(op, name, FORMULA, IF_B, IF_C, A, RESULT) \
	HANDLER(op, name); \
	ENTRY(op+const_holdsB, name); \
	ENTRY(op+const_holdsC, name); \
	ENTRY(op+const_holdsB+const_holdsC, name); \
	A; \
	IF_B(ADDRESS(instruction_b, R1, R9)); \
	IF_C(ADDRESS(instruction_c, R1, R10)); \
	APPLY(FORMULA, IF_B, IF_C); \
	RESULT; \
	NEXT

#define GATE(table, FORMULA, IF_B, IF_C, h0, h4, h8, hc) \
	VARIANT((table/2<<const_hintBits)+0, h0, FORMULA, IF_B, IF_C, A_LOADED, STORED); \
	VARIANT((table/2<<const_hintBits)+4, h4, FORMULA, IF_B, IF_C, HELD, STORED); \
	VARIANT((table/2<<const_hintBits)+8, h8, FORMULA, IF_B, IF_C, A_LOADED, HELD); \
	VARIANT((table/2<<const_hintBits)+12, hc, FORMULA, IF_B, IF_C, HELD, HELD)

// The generator stays in memory. Fn is another name of Vn.
#define STATE(word, at) (word*const_vectorBytes+at)(R8)
#define ROTATE(by, from, to) VSHL $by, from.D2, to.D2; VSRI $(64-by), from.D2, to.D2
#define XOSHIRO(out, s0, s1, s2, s3, t, u) \
	VADD s0.D2, s3.D2, t.D2; \
	ROTATE(23, t, out); \
	VADD s0.D2, out.D2, out.D2; \
	VSHL $17, s1.D2, t.D2; \
	VEOR s0.B16, s2.B16, s2.B16; \
	VEOR s1.B16, s3.B16, u.B16; \
	VEOR s2.B16, s1.B16, s1.B16; \
	VEOR u.B16, s0.B16, s0.B16; \
	VEOR t.B16, s2.B16, s2.B16; \
	ROTATE(45, u, s3)
#define RANDOM_PART(at, p, q) \
	FLDPQ STATE(0, at), (F16, F17); FLDPQ STATE(1, at), (F18, F19); \
	FLDPQ STATE(2, at), (F20, F21); FLDPQ STATE(3, at), (F22, F23); \
	XOSHIRO(p, V16, V18, V20, V22, V24, V26); \
	XOSHIRO(q, V17, V19, V21, V23, V25, V27); \
	FSTPQ (F16, F17), STATE(0, at); FSTPQ (F18, F19), STATE(1, at); \
	FSTPQ (F20, F21), STATE(2, at); FSTPQ (F22, F23), STATE(3, at)
#define RANDOM ADD $(const_generator*const_vectorBytes), R1, R8; RANDOM_PARTS

#include "handlers.h"

TEXT RUN(SB), NOSPLIT|NOFRAME, $0-48
	MOVD  code+0(FP), R0
	MOVD  planes+8(FP), R1
	MOVD  row+16(FP), R2
	MOVD  stride+24(FP), R3
	MOVD  rows+32(FP), R4
	MOVD  links+40(FP), R7
	MOVD  $handlers<>(SB), R5
	MOVD  R0, R6
	VMOVI $0, ZEROS.B16
	DISPATCH
