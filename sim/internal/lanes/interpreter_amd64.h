// The interpreter of programs on amd64.
//
// SI: the instruction     R8: the row, in the first strip    R11: rows left
// DI: the planes          R9: the stride of strips           R12: the handlers
// R13: the program        R10: three strides                 R14: the table of a linked program

#define DISPATCH \
	MOVL instruction_op(SI), AX; \
	MOVQ (R12)(AX*8), AX; \
	JMP  AX

#define NEXT \
	ADDQ $instruction__size, SI; \
	DISPATCH

#define A_LOADED MOVL instruction_a(SI), AX; LOAD_PLANE
#define STORED MOVL instruction_to(SI), DX; STORE_PLANE
#define LOADED_ROW MOVL instruction_a(SI), AX; ADDQ R8, AX; LOAD_ROW
#define STORED_ROW MOVL instruction_to(SI), DX; ADDQ R8, DX; STORE_ROW

#define LINK(row) MOVL instruction_b(SI), row; MOVL (R14)(row*1), row
#define LOADED_LINKED LINK(AX); ADDL instruction_a(SI), AX; ADDQ R8, AX; LOAD_ROW
#define STORED_LINKED LINK(DX); ADDL instruction_to(SI), DX; ADDQ R8, DX; STORE_ROW

#define COUNT_ROW(done) DECQ R11; JZ done
#define NEXT_ROW ADDQ $const_segmentBytes, R8
#define NEXT_LINKS MOVL instruction_b(SI), AX; ADDQ AX, R14
#define RESTART MOVQ R13, SI; DISPATCH
#define FINISH SAVE_GENERATOR; VZEROUPPER; RET

#include "handlers.h"

TEXT RUN(SB), NOSPLIT|NOFRAME, $0-48
	MOVQ code+0(FP), SI
	MOVQ planes+8(FP), DI
	MOVQ row+16(FP), R8
	MOVQ stride+24(FP), R9
	MOVQ rows+32(FP), R11
	MOVQ links+40(FP), R14
	LEAQ (R9)(R9*2), R10
	LEAQ handlers<>(SB), R12
	MOVQ SI, R13
	LOAD_GENERATOR
	DISPATCH
