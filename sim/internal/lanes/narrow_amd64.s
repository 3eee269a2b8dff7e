#include "go_asm.h"
#include "textflag.h"

#define RUN ·runNarrow
#define PICK ·pickNarrow
#define EXCHANGE ·exchangeNarrow
#define TRANSPOSE_BITS ·transposeBitsNarrow
#define TRANSPOSE_BYTES ·transposeBytesNarrow

// Only the first register of each plane is worked on. The last result is in Y0.
#define NARROW
#define EACH_PART(DO, x) DO(x, Y0, 0)
#define LOAD_ROW MOVE (AX), Y0
#define STORE_ROW MOVE Y0, (DX)

#include "avx2_amd64.h"
