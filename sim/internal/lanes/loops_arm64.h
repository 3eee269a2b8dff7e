// The loops over columns and the transpositions. Each follows its portable version. A walk down a column takes a
// part of 256 lanes, in pairs of registers. Fn is another name of Vn.

#define PART_BYTES 32
#define XOR(x, y, to) VEOR x.B16, y.B16, to.B16
#define AND2(x, y, to) VAND x.B16, y.B16, to.B16
#define CLEAR(x, y) VMOVI $0, x.B16; VMOVI $0, y.B16

#ifdef NARROW
#define NEXT_PART(inPlane, inColumn, stride, again) NOP
#define NEXT_REGISTER(at) ADD $16, at; TBNZ $4, at, 2(PC); ADD $(const_vectorBytes-PART_BYTES), at
#else
// NEXT_PART moves a part's offset in a plane on to the next lanes, and its offset in a column with it.
#define NEXT_PART(inPlane, inColumn, stride, again) \
	ADD $PART_BYTES, inPlane; \
	ADD $PART_BYTES, inColumn; \
	TST $(const_segmentBytes-1), inPlane; \
	BNE again; \
	ADD stride, inColumn; \
	SUB $const_segmentBytes, inColumn; \
	CMP $const_vectorBytes, inPlane; \
	BLO again

// NEXT_REGISTER moves an offset in some planes on to the next lanes.
#define NEXT_REGISTER(at) ADD $16, at
#endif

#define PICK_HIGH(high, borrow, isZero) \
	XOR(borrow, high, high); \
	AND2(high, borrow, borrow); \
	VBIT high.B16, ZEROS.B16, isZero.B16

#define PICK_ROW(x, r0, r1, r2, borrow, isZero) \
	XOR(x, r0, r0); AND2(r0, x, x); \
	XOR(x, r1, r1); AND2(r1, x, x); \
	XOR(x, r2, r2); AND2(r2, x, x); \
	VORR x.B16, borrow.B16, borrow.B16; \
	AND2(isZero, x, x)

// V0..V5: the low bits of the rank. V6, V7: their borrow. V8, V9: the high bits are zero.
TEXT PICK(SB), NOSPLIT, $0-56
	MOVD  chosen+0(FP), R0
	MOVD  candidates+8(FP), R1
	MOVD  stride+16(FP), R2
	MOVD  rank+32(FP), R3
	MOVD  rankBits+40(FP), R4
	MOVD  active+48(FP), R5
	SUB   $const_lowRankBits, R4
	MOVD  $0, R6
	MOVD  $0, R7
	MOVD  $(1<<const_lowRankBits), R15
	VMOVI $0, ZEROS.B16

part:
	ADD   R7, R0, R8
	ADD   R7, R1, R9
	ADD   R6, R3, R10
	ADD   R6, R5, R11
	MOVD  rows+24(FP), R12
	FLDPQ (0*const_vectorBytes)(R10), (F0, F1)
	FLDPQ (1*const_vectorBytes)(R10), (F2, F3)
	FLDPQ (2*const_vectorBytes)(R10), (F4, F5)
	CLEAR(V6, V7)

group:
	FLDPQ (R11), (F8, F9)
	AND2(V8, V6, V6)
	AND2(V9, V7, V7)
	ADD   $(const_lowRankBits*const_vectorBytes), R10, R13
	MOVD  R4, R14
	CBZ   R14, low

high:
	FLDPQ   (R13), (F10, F11)
	PICK_HIGH(V10, V6, V8)
	PICK_HIGH(V11, V7, V9)
	FSTPQ.P (F10, F11), const_vectorBytes(R13)
	SUB     $1, R14
	CBNZ    R14, high

low:
	CLEAR(V6, V7)
	CMP  R15, R12
	CSEL LT, R12, R15, R14
	SUB  R14, R12

row:
	FLDPQ.P const_segmentBytes(R9), (F10, F11)
	PICK_ROW(V10, V0, V2, V4, V6, V8)
	PICK_ROW(V11, V1, V3, V5, V7, V9)
	FSTPQ.P (F10, F11), const_segmentBytes(R8)
	SUB     $1, R14
	CBNZ    R14, row

	CBNZ R12, group
	NEXT_PART(R6, R7, R2, part)
	RET

// z ^= x & y, on pairs.
#define XOR_AND(x0, x1, y0, y1, z0, z1) AND2(x0, y0, V26); AND2(x1, y1, V27); XOR(V26, z0, z0); XOR(V27, z1, z1)

// EXCHANGE_ROW takes the writer's and the reader's marks of this row and the two before.
#define EXCHANGE_ROW(w0, x0, w1, x1, w2, x2, r0, s0, r1, s1, r2, s2) \
	FLDPQ   (R11), (F24, F25); \
	VLD1.P  (R12)(R19), [w0.B16, x0.B16]; \
	VLD1.P  (R13)(R19), [r0.B16, s0.B16]; \
	XOR_AND(w2, x2, V4, V5, V24, V25); \
	XOR_AND(w1, x1, V2, V3, V24, V25); \
	XOR_AND(w0, x0, V0, V1, V24, V25); \
	FSTPQ.P (F24, F25), const_segmentBytes(R11); \
	XOR_AND(r0, s0, V24, V25, V6, V7); \
	XOR_AND(r1, s1, V24, V25, V8, V9); \
	XOR_AND(r2, s2, V24, V25, V10, V11); \
	SUB     $1, R14

#define PORT(side, i) MOVWU (side+port_planes+4*i)(R8), R15; ADD R10, R15

// V0..V5: the flips. V6..V11: the fetches. V12..V17 and V18..V23: the marks, in rotation.
TEXT EXCHANGE(SB), NOSPLIT, $0-72
	MOVD planes+24(FP), R0
	MOVD columns+32(FP), R1
	MOVD writer+40(FP), R2
	MOVD reader+48(FP), R3
	MOVD stride+56(FP), R4
	MOVD $0, R6
	MOVD $0, R7
	MOVD $const_segmentBytes, R19

part:
	MOVD taps_base+0(FP), R8
	MOVD taps_len+8(FP), R9
	ADD  R6, R0, R10

tap:
	MOVWU tap_column(R8), R11
	MOVW  (tap_flip+port_shift)(R8), R12
	MOVW  (tap_fetch+port_shift)(R8), R13
	ADD   R1, R11
	ADD   R2, R12
	ADD   R3, R13
	ADD   R7, R11
	ADD   R7, R12
	ADD   R7, R13
	MOVD  rows+64(FP), R14
	PORT(tap_flip, 0)
	FLDPQ (R15), (F0, F1)
	PORT(tap_flip, 1)
	FLDPQ (R15), (F2, F3)
	PORT(tap_flip, 2)
	FLDPQ (R15), (F4, F5)
	CLEAR(V6, V7)
	CLEAR(V8, V9)
	CLEAR(V10, V11)
	FLDPQ (-1*const_segmentBytes)(R12), (F14, F15)
	FLDPQ (-2*const_segmentBytes)(R12), (F16, F17)
	FLDPQ (-1*const_segmentBytes)(R13), (F20, F21)
	FLDPQ (-2*const_segmentBytes)(R13), (F22, F23)

rows:
	EXCHANGE_ROW(V12, V13, V14, V15, V16, V17, V18, V19, V20, V21, V22, V23)
	CBZ  R14, fetched
	EXCHANGE_ROW(V16, V17, V12, V13, V14, V15, V22, V23, V18, V19, V20, V21)
	CBZ  R14, fetched
	EXCHANGE_ROW(V14, V15, V16, V17, V12, V13, V20, V21, V22, V23, V18, V19)
	CBNZ R14, rows

fetched:
	PORT(tap_fetch, 0)
	FSTPQ (F6, F7), (R15)
	PORT(tap_fetch, 1)
	FSTPQ (F8, F9), (R15)
	PORT(tap_fetch, 2)
	FSTPQ (F10, F11), (R15)
	ADD   $tap__size, R8
	SUB   $1, R9
	CBNZ  R9, tap
	NEXT_PART(R6, R7, R4, part)
	RET

#define LOAD_VECTOR(at, x) FMOVQ (at*const_vectorBytes)(R0), x
#define STORE_VECTOR(at, x) FMOVQ x, (at*const_vectorBytes)(R0)
#define EIGHT(DO, unit, x0, x1, x2, x3, x4, x5, x6, x7) \
	DO(0*unit, x0); DO(1*unit, x1); DO(2*unit, x2); DO(3*unit, x3); \
	DO(4*unit, x4); DO(5*unit, x5); DO(6*unit, x6); DO(7*unit, x7)

// SWAP trades the fields of high under the mask for those of low, shift bits up.
#define SWAP(low, high, shift, mask) \
	VUSHR $shift, low.D2, V11.D2; \
	VSHL  $shift, high.D2, V12.D2; \
	VBIT  mask.B16, V11.B16, high.B16; \
	VBIF  mask.B16, V12.B16, low.B16

TEXT TRANSPOSE_BITS(SB), NOSPLIT, $0-8
	MOVD  block+0(FP), R1
	MOVD  $0, R2
	VMOVI $0x55, V8.B16
	VMOVI $0x33, V9.B16
	VMOVI $0x0f, V10.B16

part:
	ADD R2, R1, R0
	EIGHT(LOAD_VECTOR, 1, F0, F1, F2, F3, F4, F5, F6, F7)
	SWAP(V0, V1, 1, V8); SWAP(V2, V3, 1, V8); SWAP(V4, V5, 1, V8); SWAP(V6, V7, 1, V8)
	SWAP(V0, V2, 2, V9); SWAP(V1, V3, 2, V9); SWAP(V4, V6, 2, V9); SWAP(V5, V7, 2, V9)
	SWAP(V0, V4, 4, V10); SWAP(V1, V5, 4, V10); SWAP(V2, V6, 4, V10); SWAP(V3, V7, 4, V10)
	EIGHT(STORE_VECTOR, 1, F0, F1, F2, F3, F4, F5, F6, F7)
	NEXT_REGISTER(R2)
	CMP $const_vectorBytes, R2
	BLO part
	RET

// TRADE is SWAP for fields of whole bytes, into two other registers.
#define TRADE(size, low, high, toLow, toHigh) VTRN1 high.size, low.size, toLow.size; VTRN2 high.size, low.size, toHigh.size

TEXT TRANSPOSE_BYTES(SB), NOSPLIT, $0-8
	MOVD block+0(FP), R1
	MOVD $0, R2

part:
	ADD R2, R1, R0
	EIGHT(LOAD_VECTOR, 8, F0, F1, F2, F3, F4, F5, F6, F7)
	TRADE(B16, V0, V1, V8, V9); TRADE(B16, V2, V3, V10, V11); TRADE(B16, V4, V5, V12, V13); TRADE(B16, V6, V7, V14, V15)
	TRADE(H8, V8, V10, V0, V2); TRADE(H8, V9, V11, V1, V3); TRADE(H8, V12, V14, V4, V6); TRADE(H8, V13, V15, V5, V7)
	TRADE(S4, V0, V4, V8, V12); TRADE(S4, V1, V5, V9, V13); TRADE(S4, V2, V6, V10, V14); TRADE(S4, V3, V7, V11, V15)
	EIGHT(STORE_VECTOR, 8, F8, F9, F10, F11, F12, F13, F14, F15)
	NEXT_REGISTER(R2)
	CMP $(8*const_vectorBytes), R2
	BLO part
	RET
