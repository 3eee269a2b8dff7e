//go:build !amd64

package lanes

func vectorSets() []*InstructionSet { return nil }
