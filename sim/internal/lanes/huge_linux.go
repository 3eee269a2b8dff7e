package lanes

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// onHugePages returns cleared memory that the kernel is asked to back with 2 MB
// pages. With small ones, each lane's step misses the TLB.
func onHugePages[T byte | uint32](count int) []T {
	const page = 2 << 20
	size := int(unsafe.Sizeof(*new(T))) * count
	pages := (size + page - 1) / page * page
	memory := make([]byte, pages+page)
	memory = memory[-uintptr(unsafe.Pointer(&memory[0]))%page:][:pages]
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // only advice
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), count)
}
