package memory

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Table returns count zero values, which must hold no pointers, and the function that frees them. They lie outside
// the garbage collector's heap and, if the system allows, in huge pages, which make random reads much faster.
func Table[T any](count int) (table []T, free func(), err error) {
	size := max(count, 1) * int(unsafe.Sizeof(*new(T)))
	bytes, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, nil, fmt.Errorf("allocating %.3g GB: %w", float64(size)/1e9, err)
	}
	_ = unix.Madvise(bytes, unix.MADV_HUGEPAGE) // small pages will do
	return unsafe.Slice((*T)(unsafe.Pointer(&bytes[0])), count), func() { _ = unix.Munmap(bytes) }, nil
}
