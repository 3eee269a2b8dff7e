#include "go_asm.h"
#include "textflag.h"

#define RUN ·runNarrow
#define PICK ·pickNarrow
#define EXCHANGE ·exchangeNarrow
#define TRANSPOSE_BITS ·transposeBitsNarrow
#define TRANSPOSE_BYTES ·transposeBytesNarrow

// Only the first two registers of each plane are worked on. The last result is in V0 and V1.
#define NARROW
#define LOAD_PAIR(from, x, y) FLDPQ (from), (x, y)
#define LOAD_PLANE LOAD_PAIR(R8, F0, F1)
#define STORE_PLANE FSTPQ (F0, F1), (R11)
#define LOAD_ROW LOAD_PLANE
#define STORE_ROW STORE_PLANE
#define APPLY(FORMULA, IF_B, IF_C) \
	IF_B(LOAD_PAIR(R9, F16, F17)); \
	IF_C(LOAD_PAIR(R10, F20, F21)); \
	FORMULA(V0, V16, V20); FORMULA(V1, V17, V21)
#define RANDOM_PARTS RANDOM_PART(0, V0, V1)

#include "interpreter_arm64.h"
#include "loops_arm64.h"
