#include "go_asm.h"
#include "textflag.h"

// WORDS is the way from one word of a lane's window to the next.
#define WORDS (const_wordPlanes*const_vectorBytes)

// func fetchWindows(r *Rings, words *[Width]uint64)
TEXT ·fetchWindows(SB), NOSPLIT, $0-16
	MOVQ r+0(FP), AX
	MOVQ words+8(FP), R8
	MOVQ Rings_live(AX), SI
	MOVQ (Rings_live+8)(AX), DI
	MOVQ Rings_records(AX), R10
	MOVQ Rings_entries(AX), R11
	MOVL Rings_overlap(AX), R13
	TESTQ DI, DI
	JZ   done

lane:
	MOVL    (cursor_entry+entry_place)(SI), CX
	MOVL    (R11)(CX*4), CX
	MOVL    CX, (cursor_entry+entry_window)(SI)
	MOVWLZX cursor_slot(SI), BX
	MOVQ    (R10)(CX*1), AX
	MOVQ    AX, (R8)(BX*8)
	CMPL    R13, $8
	JE      next
	MOVQ    8(R10)(CX*1), AX
	MOVQ    AX, WORDS(R8)(BX*8)
	CMPL    R13, $16
	JA      more

next:
	ADDQ $cursor__size, SI
	DECQ DI
	JNZ  lane

done:
	RET

// A long window takes several cache lines, so those of a later lane are asked for meanwhile.
more:
	MOVL (const_lookAhead*cursor__size+cursor_entry+entry_place)(SI), R9
	MOVL (R11)(R9*4), R9
	SUBQ CX, R9
	ADDQ R10, R9
	LEAQ (CX)(R13*1), DX
	PREFETCHT0 (R9)(CX*1)

word:
	ADDQ $(WORDS/8), BX
	PREFETCHT0 23(R9)(CX*1)
	MOVQ 16(R10)(CX*1), AX
	MOVQ AX, WORDS(R8)(BX*8)
	ADDQ $8, CX
	LEAQ 16(CX), AX
	CMPQ AX, DX
	JB   word
	JMP  next

// func putWindows(r *Rings, words, random *[Width]uint64) (nearEnds int)
TEXT ·putWindows(SB), NOSPLIT, $8-32
	MOVQ  r+0(FP), R12
	MOVQ  words+8(FP), R8
	MOVQ  random+16(FP), R9
	MOVQ  Rings_live(R12), SI
	MOVQ  (Rings_live+8)(R12), DI
	MOVQ  Rings_records(R12), R10
	MOVQ  Rings_entries(R12), R11
	MOVL  Rings_overlap(R12), R13
	MOVL  Rings_ringBytes(R12), R15
	SUBL  R13, R15
	SUBL  R13, R15
	XORL  R14, R14
	TESTQ DI, DI
	JZ    done

lane:
	MOVQ    cursor_entry(SI), DX
	MOVQ    DX, Rings_nearEnds(R12)(R14*8)
	MOVL    DX, CX
	MOVL    DX, AX
	SUBL    cursor_inner(SI), AX
	CMPL    R15, AX
	ADCL    $0, R14
	MOVWLZX cursor_slot(SI), BX
	CMPL    R13, $8
	JE      first
	MOVQ    WORDS(R8)(BX*8), AX
	MOVQ    AX, 8(R10)(CX*1)
	CMPL    R13, $16
	JA      more

first:
	MOVQ       (R8)(BX*8), AX
	MOVQ       AX, (R10)(CX*1)
	MOVBLZX    AX, AX
	ADDL       Rings_toReplacement(R12)(AX*4), CX
	SHRQ       $32, DX
	MOVL       CX, (R11)(DX*4)
	MOVWLZX    cursor_length(SI), AX
	MULQ       (R9)(BX*8)
	IMUL3L     $const_entryRow, DX, DX
	ADDL       BX, DX
	MOVL       DX, (cursor_entry+entry_place)(SI)
	PREFETCHT0 (R11)(DX*4)
	ADDQ       $cursor__size, SI
	DECQ       DI
	JNZ        lane

done:
	MOVQ R14, nearEnds+24(FP)
	RET

more:
	MOVQ DI, 0(SP)
	MOVL $16, DI
	ADDQ R10, CX

word:
	IMUL3Q $(WORDS/8), DI, AX
	ADDQ   R8, AX
	MOVQ   (AX)(BX*8), AX
	MOVQ   AX, (CX)(DI*1)
	ADDL   $8, DI
	CMPL   DI, R13
	JB     word
	MOVL   DX, CX
	MOVQ   0(SP), DI
	JMP    first
