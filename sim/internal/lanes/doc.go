// Package lanes runs Boolean circuits on 2048 independent inputs at once, a method known as bit slicing.
//
// One bit of every input forms a [Plane]. A [Column] holds one plane for each
// of many rows, such as the processes of a ring. A [Layout] names the planes
// and columns, a [Circuit] describes a computation on them and compiles to a
// [Program] of three-input gates, and a [Machine] holds the memory and runs it.
//
// Layouts and programs may be shared once every circuit is compiled. A machine
// belongs to one goroutine. Every [InstructionSet] gives the same bits.
package lanes

//go:generate go run ./internal/gengates
