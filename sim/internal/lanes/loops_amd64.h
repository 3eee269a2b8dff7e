// The loops over columns and the transpositions, for registers V0..V14 of
// VBYTES bytes. Each follows its portable version.

#ifdef NARROW
#define NEXT_PART(inPlane, inColumn, stride, again) NOP
#define TRANSPOSE_STRIDE const_vectorBytes
#else
#define TRANSPOSE_STRIDE VBYTES

// NEXT_PART moves a register's offset in a plane on to the next lanes, and its
// offset in a column with it.
#define NEXT_PART(inPlane, inColumn, stride, again) \
	ADDQ  $VBYTES, inPlane; \
	ADDQ  $VBYTES, inColumn; \
	TESTQ $(const_segmentBytes-1), inPlane; \
	JNZ   again; \
	ADDQ  stride, inColumn; \
	SUBQ  $const_segmentBytes, inColumn; \
	CMPQ  inPlane, $const_vectorBytes; \
	JB    again
#endif

// V0..V2: the low bits of the rank. V3: their borrow. V4: the high bits are zero.
TEXT PICK(SB), NOSPLIT, $0-56
	MOVQ rank+32(FP), R8
	MOVQ rankBits+40(FP), R9
	MOVQ active+48(FP), R10
	IMULQ $const_vectorBytes, R9
	XORL R11, R11
	XORL R12, R12

part:
	MOVQ chosen+0(FP), DI
	MOVQ candidates+8(FP), SI
	MOVQ rows+24(FP), DX
	MOVQ R12, BX
	MOVE (0*const_vectorBytes)(R8)(R11*1), V0
	MOVE (1*const_vectorBytes)(R8)(R11*1), V1
	MOVE (2*const_vectorBytes)(R8)(R11*1), V2
	XOR  V3, V3, V3

group:
	MOVE (R10)(R11*1), V4
	AND  V4, V3, V3
	LEAQ (const_lowRankBits*const_vectorBytes)(R11), AX
	CMPQ AX, R9
	JAE  low

high:
	XOR    (R8)(AX*1), V3, V5
	MOVE   V5, (R8)(AX*1)
	AND    V5, V3, V3
	ANDNOT V4, V5, V4
	ADDQ   $const_vectorBytes, AX
	CMPQ   AX, R9
	JB     high

low:
	XOR     V3, V3, V3
	MOVQ    $(1<<const_lowRankBits), CX
	CMPQ    DX, CX
	CMOVQLT DX, CX
	SUBQ    CX, DX

row:
	MOVE (SI)(BX*1), V5
	XOR  V5, V0, V0
	AND  V0, V5, V5
	XOR  V5, V1, V1
	AND  V1, V5, V5
	XOR  V5, V2, V2
	XOR_AND(V5, V2, V3)
	AND3(V2, V4, V5)
	MOVE V5, (DI)(BX*1)
	ADDQ $const_segmentBytes, BX
	DECQ CX
	JNZ  row

	TESTQ DX, DX
	JNZ   group
	NEXT_PART(R11, R12, stride+16(FP), part)
	VZEROUPPER
	RET

// EXCHANGE_ROW takes the writer's and the reader's marks of this row and the two before.
#define EXCHANGE_ROW(w0, w1, w2, r0, r1, r2) \
	MOVE (SI)(CX*1), V12; \
	MOVE (AX)(CX*1), w0; \
	MOVE (BX)(CX*1), r0; \
	XOR_AND(w2, V2, V12); \
	XOR_AND(w1, V1, V12); \
	XOR_AND(w0, V0, V12); \
	MOVE V12, (SI)(CX*1); \
	XOR_AND(r0, V12, V3); \
	XOR_AND(r1, V12, V4); \
	XOR_AND(r2, V12, V5); \
	ADDQ $const_segmentBytes, CX

#define PORT(side, i) MOVL (side+port_planes+4*i)(R8), DX

// V0..V2: the flips. V3..V5: the fetches. V6..V8 and V9..V11: the marks, in rotation.
TEXT EXCHANGE(SB), NOSPLIT, $0-72
	MOVQ  rows+64(FP), R10
	IMULQ $const_segmentBytes, R10
	XORL  R11, R11
	MOVQ  R10, R12 // rows are counted up to zero from the column's end

part:
	MOVQ taps_base+0(FP), R8
	MOVQ taps_len+8(FP), R9
	MOVQ planes+24(FP), DI
	ADDQ R11, DI

tap:
	MOVL    tap_column(R8), SI
	MOVLQSX (tap_flip+port_shift)(R8), AX
	MOVLQSX (tap_fetch+port_shift)(R8), BX
	ADDQ    columns+32(FP), SI
	ADDQ    writer+40(FP), AX
	ADDQ    reader+48(FP), BX
	ADDQ    R12, SI
	ADDQ    R12, AX
	ADDQ    R12, BX
	MOVQ    R10, CX
	NEGQ    CX
	PORT(tap_flip, 0)
	MOVE    (DI)(DX*1), V0
	PORT(tap_flip, 1)
	MOVE    (DI)(DX*1), V1
	PORT(tap_flip, 2)
	MOVE    (DI)(DX*1), V2
	XOR     V3, V3, V3
	XOR     V4, V4, V4
	XOR     V5, V5, V5
	MOVE    (-1*const_segmentBytes)(AX)(CX*1), V7
	MOVE    (-2*const_segmentBytes)(AX)(CX*1), V8
	MOVE    (-1*const_segmentBytes)(BX)(CX*1), V10
	MOVE    (-2*const_segmentBytes)(BX)(CX*1), V11

rows:
	EXCHANGE_ROW(V6, V7, V8, V9, V10, V11)
	JZ fetched
	EXCHANGE_ROW(V8, V6, V7, V11, V9, V10)
	JZ fetched
	EXCHANGE_ROW(V7, V8, V6, V10, V11, V9)
	JNZ rows

fetched:
	PORT(tap_fetch, 0)
	MOVE V3, (DI)(DX*1)
	PORT(tap_fetch, 1)
	MOVE V4, (DI)(DX*1)
	PORT(tap_fetch, 2)
	MOVE V5, (DI)(DX*1)
	ADDQ $tap__size, R8
	DECQ R9
	JNZ  tap
	NEXT_PART(R11, R12, stride+56(FP), part)
	VZEROUPPER
	RET

#define BROADCAST(value, to) \
	MOVQ         $value, AX; \
	VMOVQ        AX, X0; \
	VPBROADCASTQ X0, to

// TRANSPOSE_EIGHT works in place at DI, with the masks of its stages in V8..V10.
#define TRANSPOSE_EIGHT(unit) \
	MOVE (0*unit*const_vectorBytes)(DI)(CX*1), V0; \
	MOVE (1*unit*const_vectorBytes)(DI)(CX*1), V1; \
	MOVE (2*unit*const_vectorBytes)(DI)(CX*1), V2; \
	MOVE (3*unit*const_vectorBytes)(DI)(CX*1), V3; \
	MOVE (4*unit*const_vectorBytes)(DI)(CX*1), V4; \
	MOVE (5*unit*const_vectorBytes)(DI)(CX*1), V5; \
	MOVE (6*unit*const_vectorBytes)(DI)(CX*1), V6; \
	MOVE (7*unit*const_vectorBytes)(DI)(CX*1), V7; \
	SWAP(V0, V1, unit, V8); SWAP(V2, V3, unit, V8); SWAP(V4, V5, unit, V8); SWAP(V6, V7, unit, V8); \
	SWAP(V0, V2, 2*unit, V9); SWAP(V1, V3, 2*unit, V9); SWAP(V4, V6, 2*unit, V9); SWAP(V5, V7, 2*unit, V9); \
	SWAP(V0, V4, 4*unit, V10); SWAP(V1, V5, 4*unit, V10); SWAP(V2, V6, 4*unit, V10); SWAP(V3, V7, 4*unit, V10); \
	MOVE V0, (0*unit*const_vectorBytes)(DI)(CX*1); \
	MOVE V1, (1*unit*const_vectorBytes)(DI)(CX*1); \
	MOVE V2, (2*unit*const_vectorBytes)(DI)(CX*1); \
	MOVE V3, (3*unit*const_vectorBytes)(DI)(CX*1); \
	MOVE V4, (4*unit*const_vectorBytes)(DI)(CX*1); \
	MOVE V5, (5*unit*const_vectorBytes)(DI)(CX*1); \
	MOVE V6, (6*unit*const_vectorBytes)(DI)(CX*1); \
	MOVE V7, (7*unit*const_vectorBytes)(DI)(CX*1); \
	ADDQ $TRANSPOSE_STRIDE, CX; \
	CMPQ CX, $(unit*const_vectorBytes)

TEXT TRANSPOSE_BITS(SB), NOSPLIT, $0-8
	MOVQ block+0(FP), DI
	BROADCAST(0x5555555555555555, V8)
	BROADCAST(0x3333333333333333, V9)
	BROADCAST(0x0f0f0f0f0f0f0f0f, V10)
	XORL CX, CX

part:
	TRANSPOSE_EIGHT(1)
	JB part
	VZEROUPPER
	RET

TEXT TRANSPOSE_BYTES(SB), NOSPLIT, $0-8
	MOVQ block+0(FP), DI
	BROADCAST(0x00ff00ff00ff00ff, V8)
	BROADCAST(0x0000ffff0000ffff, V9)
	BROADCAST(0x00000000ffffffff, V10)
	XORL CX, CX

part:
	TRANSPOSE_EIGHT(8)
	JB part
	VZEROUPPER
	RET
