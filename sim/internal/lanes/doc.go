// Package lanes runs Boolean circuits on 2048 independent inputs at once.
//
// One bit of every input forms a [Plane]. A [Column] holds one plane for each
// of many rows, such as the processes of a ring. A [Layout] names the planes
// and columns, a [Circuit] describes a computation on them and compiles to a
// [Program] of three-input gates, and a [Machine] holds the memory and runs it.
//
// Layouts and programs may be shared once every circuit is compiled. A machine
// belongs to one goroutine. Every [InstructionSet] gives the same bits.
//
// The package is the engine of the samplers, not part of the public interface.
package lanes

//go:generate go run ./internal/gengates
