package kernel

import "math"

// Unit is one token, in the fixed point that topic distributions and counts are held in. Sixteen
// bits halve a sweep's memory traffic, and whole numbers add up in float32 without drift.
const Unit = 1 << 15

// MaxCount is the most tokens in a cell. Up to it, Count times ψ is exact in float32.
const MaxCount = 256

// leastWeight keeps a cell's weights positive where large counts have rounded below zero.
const leastWeight = 1e-30

// A Cell is Count tokens of one word in one document, which share one topic distribution ψ.
type Cell struct {
	Doc, Word int32 // rows of Counts.Docs and Counts.Words
	Count     float32
}

// Counts are the tables that the CVB0 update reads and writes, in Units. Every row has
// len(Alpha) entries, a multiple of Lanes. The kernels trust the cells' rows to be in range.
type Counts struct {
	Docs  []float32 // N_dk
	Words []float32 // N_vk
	Alpha []float32 // α_k
	Scale []float32 // 1/(N_k + Vβ), times any tilt; 0 in the padding
	Moved []float32 // Commit adds each change in N_k here
	Beta  float32
	Own   float32 // how many of a cell's tokens Weigh takes out of Words, usually 1; 0 if Words and Moved are frozen

	DocTilts []float32 // a factor on the topics for each row of Docs, or nil

	topics []uint16 // room for CommitPeaks
}

// Weigh computes each cell's next distribution from its present one, psi, and changes no count:
//
//	weight(k) = (N_dk − ψ(k) + α_k) · (N_vk − Own·ψ(k) + β) · Scale(k) · DocTilts(d, k) · tilt(k),  norm = Unit / Σ weight
//
// tilts has a row for each cell, or is nil.
func (c *Counts) Weigh(cells []Cell, psi []uint16, tilts []Tilt, weights, norms []float32) {
	n, plain, tilted := len(cells)*len(c.Alpha), weigh, weighTilted
	if c.DocTilts != nil {
		plain, tilted = weighDoc, weighDocTilted
	}
	if tilts == nil {
		plain(c, cells, psi[:n], nil, weights[:n], norms[:len(cells)])
	} else {
		tilted(c, cells, psi[:n], tilts[:n], weights[:n], norms[:len(cells)])
	}
}

// Commit moves each cell's ψ to next = weight·norm, and the counts with it. An overshoot ω, from 0 up
// to 0.99, carries the step further, to max(0, next + ω·(next − ψ)), which need not sum to a Unit.
func (c *Counts) Commit(cells []Cell, psi []uint16, weights, norms []float32, overshoot float32) {
	n, kernel := len(cells)*len(c.Alpha), commit
	if c.Own == 0 {
		kernel = commitFrozen
	}
	fraction, stretch := overshootOf(overshoot)
	kernel(c, cells, psi[:n], weights[:n], norms[:len(cells)], fraction, stretch)
}

// overshootOf returns ω in 16 bits, and 1 + ω.
func overshootOf(overshoot float32) (fraction uint32, stretch float32) {
	fraction = uint32(overshoot * (1 << 16))
	return fraction, 1 + float32(fraction)/(1<<16)
}

// Tally adds the cells to counts that are not frozen.
func (c *Counts) Tally(cells []Cell, psi []uint16) {
	tally(c, cells, psi[:len(cells)*len(c.Alpha)])
}

func (c *Counts) rows(cell Cell) (doc, word []float32) {
	width := len(c.Alpha)
	return c.Docs[int(cell.Doc)*width:][:width], c.Words[int(cell.Word)*width:][:width]
}

// The conversions to float32 below forbid fused multiply-adds, which round differently.

func weighGo(c *Counts, cells []Cell, psi []uint16, tilts []Tilt, weights, norms []float32) {
	width := len(c.Alpha)
	alpha, scale := c.Alpha, c.Scale[:width]
	for i, cell := range cells {
		doc, word := c.rows(cell)
		old, weight := psi[i*width:][:width], weights[i*width:][:width]
		var sum [Lanes]float32
		for k := range alpha {
			own := float32(old[k])
			w := float32((doc[k] + alpha[k] - own) * scale[k] * (word[k] + c.Beta - c.Own*own))
			if c.DocTilts != nil {
				w = float32(w * c.DocTilts[int(cell.Doc)*width+k])
			}
			if tilts != nil {
				w = float32(w * tilts[i*width+k].Value())
			}
			if w < leastWeight {
				w = leastWeight
			}
			weight[k] = w
			sum[k%Lanes] += w
		}
		norms[i] = Unit / ((sum[0] + sum[4] + (sum[2] + sum[6])) + (sum[1] + sum[5] + (sum[3] + sum[7])))
	}
}

func commitGo(c *Counts, cells []Cell, psi []uint16, weights, norms []float32, overshoot uint32, stretch float32) {
	width := len(c.Alpha)
	for i, cell := range cells {
		doc, word := c.rows(cell)
		old, weight, norm := psi[i*width:][:width], weights[i*width:][:width], norms[i]*stretch
		for k := range old {
			next := stepped(old[k], weight[k], norm, overshoot)
			c.add(doc, word, k, cell.Count*float32(int32(next)-int32(old[k])))
			old[k] = next
		}
	}
}

// stepped returns an entry of ψ after a step, given a norm that is already stretched.
func stepped(old uint16, weight, norm float32, overshoot uint32) uint16 {
	const rounder = 1 << 23 // adding it leaves the nearest whole number in a float32's low bits
	stretched := uint16(math.Float32bits(float32(weight*norm) + rounder))
	return uint16(max(0, int32(stretched)-int32(uint32(old)*overshoot>>16)))
}

func (c *Counts) add(doc, word []float32, k int, mass float32) {
	if doc[k] += mass; c.Own != 0 {
		word[k] += mass
		c.Moved[k] += mass
	}
}

func tallyGo(c *Counts, cells []Cell, psi []uint16) {
	width := len(c.Alpha)
	for i, cell := range cells {
		doc, word := c.rows(cell)
		for k, p := range psi[i*width:][:width] {
			c.add(doc, word, k, cell.Count*float32(p))
		}
	}
}
