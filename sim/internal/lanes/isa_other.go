//go:build !amd64 && !arm64

package lanes

func vectorSets() []*InstructionSet { return nil }
