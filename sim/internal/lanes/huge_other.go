//go:build !linux

package lanes

func onHugePages[T byte | uint32](count int) []T { return make([]T, count) }
