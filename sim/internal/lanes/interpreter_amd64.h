// The interpreter of programs, as threaded code: each handler ends by jumping
// to the next. Each way to follow an op's hints has a handler of its own.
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

// Entries must come in rising order.
#define ENTRY(op, name) DATA handlers<>+(8*(op))(SB)/8, $name<>(SB)
#define HANDLER(op, name) ENTRY(op, name); TEXT name<>(SB), NOSPLIT|NOFRAME, $0-0

#define A_LOADED MOVL instruction_a(SI), AX; LOAD_PLANE
#define STORED MOVL instruction_to(SI), DX; STORE_PLANE
#define HELD NOP

// GATE, which the instruction set defines, makes the handlers of one truth table.
#include "gates_amd64.h"

#define NEEDS_NONE (const_holdsA+const_holdsB+const_holdsC)
#define LOADED_ROW MOVL instruction_a(SI), AX; ADDQ R8, AX; LOAD_ROW
#define STORED_ROW MOVL instruction_to(SI), DX; ADDQ R8, DX; STORE_ROW

HANDLER(const_opLoadRow+NEEDS_NONE, loadRow)
	LOADED_ROW; STORED; NEXT

HANDLER(const_opLoadRow+NEEDS_NONE+const_noStore, holdRow)
	LOADED_ROW; NEXT

HANDLER(const_opRandom+NEEDS_NONE, random)
	RANDOM; STORED; NEXT

HANDLER(const_opRandom+NEEDS_NONE+const_noStore, holdRandom)
	RANDOM; NEXT

HANDLER(const_opStoreRow+NEEDS_NONE-const_holdsA, storeRow)
	A_LOADED; STORED_ROW; NEXT

HANDLER(const_opStoreRow+NEEDS_NONE, storeResultInRow)
	STORED_ROW; NEXT

HANDLER(const_opEnd, end)
	DECQ R11
	JZ   done
	ADDQ $const_segmentBytes, R8
	MOVQ R13, SI
	DISPATCH

done:
	SAVE_GENERATOR
	VZEROUPPER
	RET

#define LINK(row) MOVL instruction_b(SI), row; MOVL (R14)(row*1), row
#define LOADED_LINKED LINK(AX); ADDL instruction_a(SI), AX; ADDQ R8, AX; LOAD_ROW
#define STORED_LINKED LINK(DX); ADDL instruction_to(SI), DX; ADDQ R8, DX; STORE_ROW

HANDLER(const_opLoadLinked+NEEDS_NONE, loadLinked)
	LOADED_LINKED; STORED; NEXT

HANDLER(const_opLoadLinked+NEEDS_NONE+const_noStore, holdLinked)
	LOADED_LINKED; NEXT

HANDLER(const_opStoreLinked+NEEDS_NONE-const_holdsA, storeLinked)
	A_LOADED; STORED_LINKED; NEXT

HANDLER(const_opStoreLinked+NEEDS_NONE, storeResultLinked)
	STORED_LINKED; NEXT

HANDLER(const_opEndLinked, endLinked)
	DECQ R11
	JZ   done
	MOVL instruction_b(SI), AX
	ADDQ AX, R14
	MOVQ R13, SI
	DISPATCH

done:
	SAVE_GENERATOR
	VZEROUPPER
	RET

GLOBL handlers<>(SB), RODATA, $(8*const_opCount)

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
