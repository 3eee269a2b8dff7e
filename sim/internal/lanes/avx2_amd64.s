#include "go_asm.h"
#include "textflag.h"

#define RUN ·runAVX2
#define PICK ·pickAVX2
#define EXCHANGE ·exchangeAVX2
#define TRANSPOSE_BITS ·transposeBitsAVX2
#define TRANSPOSE_BYTES ·transposeBytesAVX2

// The last result is in Y0..Y7.
#define EACH_PART(DO, x) DO(x, Y0, 0); DO(x, Y1, 32); DO(x, Y2, 64); DO(x, Y3, 96); DO(x, Y4, 128); DO(x, Y5, 160); DO(x, Y6, 192); DO(x, Y7, 224)
#define LOAD_ROW \
	MOVE (AX), Y0; MOVE 32(AX), Y1; MOVE (AX)(R9*1), Y2; MOVE 32(AX)(R9*1), Y3; \
	MOVE (AX)(R9*2), Y4; MOVE 32(AX)(R9*2), Y5; MOVE (AX)(R10*1), Y6; MOVE 32(AX)(R10*1), Y7
#define STORE_ROW \
	MOVE Y0, (DX); MOVE Y1, 32(DX); MOVE Y2, (DX)(R9*1); MOVE Y3, 32(DX)(R9*1); \
	MOVE Y4, (DX)(R9*2); MOVE Y5, 32(DX)(R9*2); MOVE Y6, (DX)(R10*1); MOVE Y7, 32(DX)(R10*1)

#include "avx2_amd64.h"
