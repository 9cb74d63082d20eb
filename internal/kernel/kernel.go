// Package kernel holds the inner loops. Each is written first in plain Go, which is the reference
// and the fallback, and again as generated AVX2 and NEON assembly that gives the same bits.
//
// The noasm build tag selects plain Go everywhere.
package kernel

//go:generate go run -C _generate . -out ../topics_amd64.s
//go:generate go run -C _generate ./neon ..

// Lanes is the number of float32 values in a vector. Rows are padded to a multiple of it.
const Lanes = 8

// Pad rounds n up to whole vectors.
func Pad(n int) int { return (n + Lanes - 1) / Lanes * Lanes }

// The kernels in use: plain Go unless the processor's dispatch file replaces them.
var (
	weigh          = weighGo
	weighTilted    = weighGo
	weighDoc       = weighGo
	weighDocTilted = weighGo
	commit         = commitGo
	commitFrozen   = commitGo
	exceeding      = exceedingGo
	tally          = tallyGo
	path           = "go"
)

// Path names the instructions that the kernels run on: "avx2", "neon" or "go".
func Path() string { return path }
