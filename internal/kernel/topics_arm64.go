//go:build !noasm

package kernel

func init() {
	weigh, weighTilted, commit, tally, path = weighNEON, weighTiltedNEON, commitNEON, tallyNEON, "neon"
	weighDoc, weighDocTilted = weighDocNEON, weighDocTiltedNEON
	commitFrozen, exceeding = commitFrozenNEON, exceedingNEON
}

//go:noescape
func weighNEON(c *Counts, cells []Cell, psi []uint16, tilts []Tilt, weights, norms []float32)

//go:noescape
func weighTiltedNEON(c *Counts, cells []Cell, psi []uint16, tilts []Tilt, weights, norms []float32)

//go:noescape
func weighDocNEON(c *Counts, cells []Cell, psi []uint16, tilts []Tilt, weights, norms []float32)

//go:noescape
func weighDocTiltedNEON(c *Counts, cells []Cell, psi []uint16, tilts []Tilt, weights, norms []float32)

//go:noescape
func commitNEON(c *Counts, cells []Cell, psi []uint16, weights, norms []float32, overshoot uint32, stretch float32)

//go:noescape
func tallyNEON(c *Counts, cells []Cell, psi []uint16)

//go:noescape
func commitFrozenNEON(c *Counts, cells []Cell, psi []uint16, weights, norms []float32, overshoot uint32, stretch float32)

//go:noescape
func exceedingNEON(weights []float32, least float32, topics []uint16, docAhead, wordAhead []float32) (n int)
