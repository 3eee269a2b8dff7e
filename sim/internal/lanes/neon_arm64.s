#include "go_asm.h"
#include "textflag.h"

#define RUN ·runNEON
#define PICK ·pickNEON
#define EXCHANGE ·exchangeNEON
#define TRANSPOSE_BITS ·transposeBitsNEON
#define TRANSPOSE_BYTES ·transposeBytesNEON

// The last result is in V0..V15. One load or store moves the four registers of a strip.
#define EACH_STRIP(DO, x, y, z) \
	DO(x, y, z, V0, V1, V2, V3); DO(x, y, z, V4, V5, V6, V7); \
	DO(x, y, z, V8, V9, V10, V11); DO(x, y, z, V12, V13, V14, V15)
#define LOAD_STRIP(from, step, unused, p, q, r, s) VLD1.P step(from), [p.B16, q.B16, r.B16, s.B16]
#define STORE_STRIP(to, step, unused, p, q, r, s) VST1.P [p.B16, q.B16, r.B16, s.B16], step(to)
#define LOAD_ROW_STRIP(from, stride, unused, p, q, r, s) VLD1.P (from)(stride), [p.B16, q.B16, r.B16, s.B16]
#define STORE_ROW_STRIP(to, stride, unused, p, q, r, s) VST1.P [p.B16, q.B16, r.B16, s.B16], (to)(stride)
#define LOAD_PLANE EACH_STRIP(LOAD_STRIP, R8, 64, 0)
#define STORE_PLANE EACH_STRIP(STORE_STRIP, R11, 64, 0)
#define LOAD_ROW EACH_STRIP(LOAD_ROW_STRIP, R8, R3, 0)
#define STORE_ROW EACH_STRIP(STORE_ROW_STRIP, R11, R3, 0)

#define APPLY_STRIP(FORMULA, IF_B, IF_C, p, q, r, s) \
	IF_B(LOAD_STRIP(R9, 64, 0, V16, V17, V18, V19)); \
	IF_C(LOAD_STRIP(R10, 64, 0, V20, V21, V22, V23)); \
	FORMULA(p, V16, V20); FORMULA(q, V17, V21); FORMULA(r, V18, V22); FORMULA(s, V19, V23)
#define APPLY(FORMULA, IF_B, IF_C) EACH_STRIP(APPLY_STRIP, FORMULA, IF_B, IF_C)

#define RANDOM_PARTS \
	RANDOM_PART(0, V0, V1); RANDOM_PART(32, V2, V3); RANDOM_PART(64, V4, V5); RANDOM_PART(96, V6, V7); \
	RANDOM_PART(128, V8, V9); RANDOM_PART(160, V10, V11); RANDOM_PART(192, V12, V13); RANDOM_PART(224, V14, V15)

#include "interpreter_arm64.h"
#include "loops_arm64.h"
