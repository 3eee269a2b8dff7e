#include "go_asm.h"
#include "textflag.h"

#define RUN ·runAVX512
#define PICK ·pickAVX512
#define EXCHANGE ·exchangeAVX512
#define TRANSPOSE_BITS ·transposeBitsAVX512
#define TRANSPOSE_BYTES ·transposeBytesAVX512

#define VBYTES 64
#define V0 Z0
#define V1 Z1
#define V2 Z2
#define V3 Z3
#define V4 Z4
#define V5 Z5
#define V6 Z6
#define V7 Z7
#define V8 Z8
#define V9 Z9
#define V10 Z10
#define V11 Z11
#define V12 Z12
#define MOVE VMOVDQU64
#define XOR VPXORQ
#define AND VPANDQ
#define ANDNOT VPANDNQ

// z ^= x & y
#define XOR_AND(x, y, z) VPTERNLOGQ $0x78, x, y, z

// z &= x & y
#define AND3(x, y, z) VPTERNLOGQ $0x80, x, y, z

// SWAP trades the fields of high under the mask for those of low, shift bits up.
#define SWAP(low, high, shift, mask) \
	VPSRLQ     $(shift), low, Z11; \
	VPSLLQ     $(shift), high, Z12; \
	VPTERNLOGQ $0xb8, Z11, mask, high; \
	VPTERNLOGQ $0xe2, Z12, mask, low

// The last result is in Z0..Z3.
#define LOAD_PLANE MOVE (DI)(AX*1), Z0; MOVE 64(DI)(AX*1), Z1; MOVE 128(DI)(AX*1), Z2; MOVE 192(DI)(AX*1), Z3
#define STORE_PLANE MOVE Z0, (DI)(DX*1); MOVE Z1, 64(DI)(DX*1); MOVE Z2, 128(DI)(DX*1); MOVE Z3, 192(DI)(DX*1)
#define LOAD_ROW MOVE (AX), Z0; MOVE (AX)(R9*1), Z1; MOVE (AX)(R9*2), Z2; MOVE (AX)(R10*1), Z3
#define STORE_ROW MOVE Z0, (DX); MOVE Z1, (DX)(R9*1); MOVE Z2, (DX)(R9*2); MOVE Z3, (DX)(R10*1)

// The last b is in Z4..Z7, and the last c in Z8..Z11.
#define B_LOADED MOVL instruction_b(SI), BX; MOVE (DI)(BX*1), Z4; MOVE 64(DI)(BX*1), Z5; MOVE 128(DI)(BX*1), Z6; MOVE 192(DI)(BX*1), Z7
#define C_LOADED MOVL instruction_c(SI), CX; MOVE (DI)(CX*1), Z8; MOVE 64(DI)(CX*1), Z9; MOVE 128(DI)(CX*1), Z10; MOVE 192(DI)(CX*1), Z11

#define VARIANT(table, hints, name, A, B, C, RESULT) \
	HANDLER((table/2<<const_hintBits)+hints, name); \
	A; B; C; \
	VPTERNLOGQ $table, Z8, Z4, Z0; \
	VPTERNLOGQ $table, Z9, Z5, Z1; \
	VPTERNLOGQ $table, Z10, Z6, Z2; \
	VPTERNLOGQ $table, Z11, Z7, Z3; \
	RESULT; \
	NEXT

#define GATE(table, FORMULA, h0, h1, h2, h3, h4, h5, h6, h7, h8, h9, ha, hb, hc, hd, he, hf) \
	VARIANT(table, 0, h0, A_LOADED, B_LOADED, C_LOADED, STORED); \
	VARIANT(table, 1, h1, A_LOADED, HELD, C_LOADED, STORED); \
	VARIANT(table, 2, h2, A_LOADED, B_LOADED, HELD, STORED); \
	VARIANT(table, 3, h3, A_LOADED, HELD, HELD, STORED); \
	VARIANT(table, 4, h4, HELD, B_LOADED, C_LOADED, STORED); \
	VARIANT(table, 5, h5, HELD, HELD, C_LOADED, STORED); \
	VARIANT(table, 6, h6, HELD, B_LOADED, HELD, STORED); \
	VARIANT(table, 7, h7, HELD, HELD, HELD, STORED); \
	VARIANT(table, 8, h8, A_LOADED, B_LOADED, C_LOADED, HELD); \
	VARIANT(table, 9, h9, A_LOADED, HELD, C_LOADED, HELD); \
	VARIANT(table, 10, ha, A_LOADED, B_LOADED, HELD, HELD); \
	VARIANT(table, 11, hb, A_LOADED, HELD, HELD, HELD); \
	VARIANT(table, 12, hc, HELD, B_LOADED, C_LOADED, HELD); \
	VARIANT(table, 13, hd, HELD, HELD, C_LOADED, HELD); \
	VARIANT(table, 14, he, HELD, B_LOADED, HELD, HELD); \
	VARIANT(table, 15, hf, HELD, HELD, HELD, HELD)

// While a program runs, the generator is in Z16..Z31.
#define STATE(word, at) ((const_generator+word)*const_vectorBytes+at)(DI)
#define EACH_STRIP(DO) \
	DO(0, Z0, Z16, Z17, Z18, Z19); DO(64, Z1, Z20, Z21, Z22, Z23); \
	DO(128, Z2, Z24, Z25, Z26, Z27); DO(192, Z3, Z28, Z29, Z30, Z31)
#define LOAD_STATE(at, out, s0, s1, s2, s3) MOVE STATE(0, at), s0; MOVE STATE(1, at), s1; MOVE STATE(2, at), s2; MOVE STATE(3, at), s3
#define SAVE_STATE(at, out, s0, s1, s2, s3) MOVE s0, STATE(0, at); MOVE s1, STATE(1, at); MOVE s2, STATE(2, at); MOVE s3, STATE(3, at)
#define XOSHIRO(at, out, s0, s1, s2, s3) \
	VPADDQ     s0, s3, out; \
	VPROLQ     $23, out, out; \
	VPADDQ     s0, out, out; \
	VPSLLQ     $17, s1, Z12; \
	VPXORQ     s1, s3, s3; \
	VPTERNLOGQ $0x96, s0, s2, s1; \
	VPTERNLOGQ $0x96, s0, Z12, s2; \
	VPXORQ     s3, s0, s0; \
	VPROLQ     $45, s3, s3
#define LOAD_GENERATOR EACH_STRIP(LOAD_STATE)
#define SAVE_GENERATOR EACH_STRIP(SAVE_STATE)
#define RANDOM EACH_STRIP(XOSHIRO)

#include "interpreter_amd64.h"
#include "loops_amd64.h"
