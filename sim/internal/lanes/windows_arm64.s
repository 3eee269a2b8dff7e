#include "go_asm.h"
#include "textflag.h"

// NEON has no gather, so these move a word at a time, as on amd64.

// WORDS is the way from one word of a lane's window to the next.
#define WORDS (const_wordPlanes*const_vectorBytes)

// R2: the cursor. R3: the lanes left. R4: the records. R5: the entries. R6: the bytes of a window. R7: WORDS.
#define LOAD_RINGS \
	MOVD  Rings_live(R0), R2; \
	MOVD  (Rings_live+8)(R0), R3; \
	MOVD  Rings_records(R0), R4; \
	MOVD  Rings_entries(R0), R5; \
	MOVWU Rings_overlap(R0), R6; \
	MOVD  $WORDS, R7

// func fetchWindows(r *Rings, words *[Width]uint64)
TEXT ·fetchWindows(SB), NOSPLIT, $0-16
	MOVD r+0(FP), R0
	MOVD words+8(FP), R1
	LOAD_RINGS
	CBZ  R3, done

lane:
	MOVWU (cursor_entry+entry_place)(R2), R8
	MOVWU (R5)(R8<<2), R8
	MOVW  R8, (cursor_entry+entry_window)(R2)
	MOVHU cursor_slot(R2), R9
	ADD   R4, R8
	ADD   R9<<3, R1, R10
	ADD   R6, R8, R11

word:
	MOVD.P 8(R8), R12
	MOVD   R12, (R10)
	ADD    R7, R10
	CMP    R11, R8
	BLO    word

	ADD  $cursor__size, R2
	SUB  $1, R3
	CBNZ R3, lane

done:
	RET

// func putWindows(r *Rings, words, random *[Width]uint64) (nearEnds int)
TEXT ·putWindows(SB), NOSPLIT, $0-32
	MOVD  r+0(FP), R0
	MOVD  words+8(FP), R1
	MOVD  random+16(FP), R19
	LOAD_RINGS
	MOVWU Rings_ringBytes(R0), R20
	SUBW  R6<<1, R20
	ADD   $Rings_nearEnds, R0, R21
	ADD   $Rings_toReplacement, R0, R22
	MOVD  $const_entryRow, R23
	MOVD  $0, R24
	CBZ   R3, done

lane:
	MOVD  cursor_entry(R2), R13 // the window, with the place above it
	MOVD  R13, (R21)(R24<<3)
	MOVWU cursor_inner(R2), R8
	SUBW  R8, R13, R8
	CMPW  R20, R8
	CINC  HI, R24, R24
	MOVHU cursor_slot(R2), R9
	ADD   R13.UXTW, R4, R8
	ADD   R9<<3, R1, R10
	ADD   R6, R8, R11
	MOVBU (R10), R14

word:
	MOVD   (R10), R12
	MOVD.P R12, 8(R8)
	ADD    R7, R10
	CMP    R11, R8
	BLO    word

	MOVWU (R22)(R14<<2), R14
	ADDW  R13, R14
	LSR   $32, R13
	MOVW  R14, (R5)(R13<<2)
	MOVHU cursor_length(R2), R8
	MOVD  (R19)(R9<<3), R10
	UMULH R8, R10, R8
	MADDW R23, R9, R8, R8 // rank*entryRow + slot
	MOVW  R8, (cursor_entry+entry_place)(R2)
	ADD   R8<<2, R5, R8
	PRFM  (R8), PLDL1KEEP
	ADD   $cursor__size, R2
	SUB   $1, R3
	CBNZ  R3, lane

done:
	MOVD R24, nearEnds+24(FP)
	RET
