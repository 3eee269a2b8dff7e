//go:build !linux

package memory

// Table returns count zero values, and the function that frees them.
func Table[T any](count int) (table []T, free func(), err error) {
	return make([]T, count), func() {}, nil
}
