//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		weigh, weighTilted, commit, tally, path = weighAVX2, weighTiltedAVX2, commitAVX2, tallyAVX2, "avx2"
		weighDoc, weighDocTilted = weighDocAVX2, weighDocTiltedAVX2
		commitFrozen, exceeding = commitFrozenAVX2, exceedingAVX2
	}
}

//go:noescape
func weighAVX2(c *Counts, cells []Cell, psi []uint16, tilts []Tilt, weights, norms []float32)

//go:noescape
func weighTiltedAVX2(c *Counts, cells []Cell, psi []uint16, tilts []Tilt, weights, norms []float32)

//go:noescape
func weighDocAVX2(c *Counts, cells []Cell, psi []uint16, tilts []Tilt, weights, norms []float32)

//go:noescape
func weighDocTiltedAVX2(c *Counts, cells []Cell, psi []uint16, tilts []Tilt, weights, norms []float32)

//go:noescape
func commitAVX2(c *Counts, cells []Cell, psi []uint16, weights, norms []float32, overshoot uint32, stretch float32)

//go:noescape
func tallyAVX2(c *Counts, cells []Cell, psi []uint16)

//go:noescape
func commitFrozenAVX2(c *Counts, cells []Cell, psi []uint16, weights, norms []float32, overshoot uint32, stretch float32)

//go:noescape
func exceedingAVX2(weights []float32, least float32, topics []uint16, docAhead, wordAhead []float32) (n int)
