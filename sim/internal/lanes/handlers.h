// The handlers of the interpreter, for every processor. They are threaded code: each ends by jumping to the next.
// Each way to follow an op's hints has a handler of its own. They use only macros that interpreter_*.h and the
// instruction set define, so a handler that some processor lacks does not build there.

// Entries must come in rising order.
#define ENTRY(op, name) DATA handlers<>+(8*(op))(SB)/8, $name<>(SB)
#define HANDLER(op, name) ENTRY(op, name); TEXT name<>(SB), NOSPLIT|NOFRAME, $0-0

#define HELD NOP

// GATE, which the instruction set defines, makes the handlers of one truth table.
#ifdef GOARCH_arm64
#include "gates_arm64.h"
#else
#include "gates_amd64.h"
#endif

#define NEEDS_NONE (const_holdsA+const_holdsB+const_holdsC)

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
	COUNT_ROW(done); NEXT_ROW; RESTART

done:
	FINISH

HANDLER(const_opLoadLinked+NEEDS_NONE, loadLinked)
	LOADED_LINKED; STORED; NEXT

HANDLER(const_opLoadLinked+NEEDS_NONE+const_noStore, holdLinked)
	LOADED_LINKED; NEXT

HANDLER(const_opStoreLinked+NEEDS_NONE-const_holdsA, storeLinked)
	A_LOADED; STORED_LINKED; NEXT

HANDLER(const_opStoreLinked+NEEDS_NONE, storeResultLinked)
	STORED_LINKED; NEXT

HANDLER(const_opEndLinked, endLinked)
	COUNT_ROW(done); NEXT_LINKS; RESTART

done:
	FINISH

GLOBL handlers<>(SB), RODATA, $(8*const_opCount)
