// The loops with AVX2. The file that includes this one says which parts of a plane they work on.

#define VBYTES 32
#define V0 Y0
#define V1 Y1
#define V2 Y2
#define V3 Y3
#define V4 Y4
#define V5 Y5
#define V6 Y6
#define V7 Y7
#define V8 Y8
#define V9 Y9
#define V10 Y10
#define V11 Y11
#define V12 Y12
#define MOVE VMOVDQU
#define XOR VPXOR
#define AND VPAND
#define ANDNOT VPANDN

// z ^= x & y
#define XOR_AND(x, y, z) VPAND x, y, Y13; VPXOR Y13, z, z

// z &= x & y
#define AND3(x, y, z) VPAND x, z, z; VPAND y, z, z

// SWAP trades the fields of high under the mask for those of low, shift bits up.
#define SWAP(low, high, shift, mask) \
	VPSRLQ $(shift), low, Y11; \
	VPXOR  high, Y11, Y11; \
	VPAND  mask, Y11, Y11; \
	VPXOR  Y11, high, high; \
	VPSLLQ $(shift), Y11, Y11; \
	VPXOR  Y11, low, low

#define LOAD_PART(plane, A, at) MOVE at(DI)(plane*1), A
#define STORE_PART(plane, A, at) MOVE A, at(DI)(plane*1)
#define LOAD_PLANE EACH_PART(LOAD_PART, AX)
#define STORE_PLANE EACH_PART(STORE_PART, DX)

#define APPLY_PART(FORMULA, A, at) FORMULA(A, at(DI)(BX*1), at(DI)(CX*1))

// There are no registers to spare for b and c, so one handler serves with and without their hints.
#define VARIANT(op, name, FORMULA, A, RESULT) \
	HANDLER(op, name); \
	ENTRY(op+const_holdsB, name); \
	ENTRY(op+const_holdsC, name); \
	ENTRY(op+const_holdsB+const_holdsC, name); \
	A; \
	MOVL instruction_b(SI), BX; \
	MOVL instruction_c(SI), CX; \
	EACH_PART(APPLY_PART, FORMULA); \
	RESULT; \
	NEXT

#define GATE(table, FORMULA, h0, h1, h2, h3, h4, h5, h6, h7, h8, h9, ha, hb, hc, hd, he, hf) \
	VARIANT((table/2<<const_hintBits)+0, h0, FORMULA, A_LOADED, STORED); \
	VARIANT((table/2<<const_hintBits)+4, h4, FORMULA, HELD, STORED); \
	VARIANT((table/2<<const_hintBits)+8, h8, FORMULA, A_LOADED, HELD); \
	VARIANT((table/2<<const_hintBits)+12, hc, FORMULA, HELD, HELD)

// The generator stays in memory.
#define STATE(word, at) ((const_generator+word)*const_vectorBytes+at)(DI)
#define ROTATE(by, x) VPSRLQ $(64-by), x, Y13; VPSLLQ $by, x, x; VPOR Y13, x, x
#define XOSHIRO(unused, out, at) \
	MOVE   STATE(0, at), Y8; \
	MOVE   STATE(1, at), Y9; \
	MOVE   STATE(3, at), Y11; \
	VPADDQ Y8, Y11, out; \
	ROTATE(23, out); \
	VPADDQ Y8, out, out; \
	VPSLLQ $17, Y9, Y12; \
	VPXOR  STATE(2, at), Y8, Y10; \
	VPXOR  Y9, Y11, Y11; \
	VPXOR  Y10, Y9, Y9; \
	VPXOR  Y11, Y8, Y8; \
	VPXOR  Y12, Y10, Y10; \
	ROTATE(45, Y11); \
	MOVE   Y8, STATE(0, at); \
	MOVE   Y9, STATE(1, at); \
	MOVE   Y10, STATE(2, at); \
	MOVE   Y11, STATE(3, at)
#define LOAD_GENERATOR NOP
#define SAVE_GENERATOR NOP
#define RANDOM EACH_PART(XOSHIRO, 0)

#include "interpreter_amd64.h"
#include "loops_amd64.h"
