package kernel

import "sync"

// tileRows is the most rows of a product that are computed at once.
const tileRows = 6

// leftFactors holds matrices for the rounded left factors of the products under way.
var leftFactors = sync.Pool{New: func() any { return new(Matrix) }}

// Mul sets c to a·b, plus bias in every row unless that is nil. It writes whole panels.
func Mul(c, a Matrix, b Packed, bias []float32) {
	const cached = 48 << 10 // values of a that stay in the second-level cache while b passes by
	rounded := leftFactors.Get().(*Matrix)
	defer leftFactors.Put(rounded)
	block := max(cached/b.depth/tileRows, 1) * tileRows
	for start := 0; start < a.Rows; start += block {
		rows := a.Slice(start, start+block)
		if b.rounded {
			roundRows(rounded, rows)
			rows = *rounded
		}
		multiply(c.Slice(start, start+rows.Rows), rows.Data, rows.Stride, 1, b, bias)
	}
}

// MulTransposed sets c to aᵀ·b, where a is one panel of a matrix.
func MulTransposed(c, a Matrix, b Packed) {
	if b.rounded {
		rounded := leftFactors.Get().(*Matrix)
		defer leftFactors.Put(rounded)
		rounded.Resize(roundedSize(a.Rows), Panel)
		roundPanel(rounded.Data, a.Data[:(a.Rows-1)*a.Stride+Panel], a.Stride, a.Rows)
		a = *rounded
	}
	multiply(c, a.Data, 1, a.Stride, b, nil)
}

var noBias [Panel]float32

// multiply finds the left factor's element (i, k) at a[i·aRow + k·aStep].
func multiply(c Matrix, a []float32, aRow, aStep int, b Packed, bias []float32) {
	tiles, steps, width := &tiles, b.depth, b.Width(Panel)
	if b.rounded {
		tiles, steps = &roundedTiles, roundedSize(b.depth)
	}
	if b.halving {
		tiles = &halvingTiles
	}
	// Tiles are of even height: a low one has too few sums to hide the latency of each.
	count := (c.Rows + tileRows - 1) / tileRows
	low, taller := c.Rows/count, c.Rows%count
	for j := range b.panels {
		if b.backwards {
			j = b.panels - 1 - j
		}
		panel, start := b.panel(j)[:steps*Panel], noBias[:]
		if bias != nil {
			start = bias[j*Panel:][:Panel]
		}
		for t := range count {
			i, last := t*low+min(t, taller), low-1
			if t < taller {
				last++
			}
			out, in := c.Data[i*c.Stride+j*width:][:last*c.Stride+width], a[i*aRow:][:last*aRow+(steps-1)*aStep+1]
			tiles[last](out, c.Stride, in, aRow, aStep, panel, start)
		}
	}
}

// A tile sets some rows of one panel of c to bias + a·b.
type tile func(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32)

func anyHeight(t tile) [tileRows]tile { return [tileRows]tile{t, t, t, t, t, t} }

func tileGo(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32) {
	for i := 0; i*cRow < len(c); i++ {
		for j := 0; j < Panel; j += Lanes { // named sums stay in registers
			s := bias[j:][:Lanes]
			s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
			for k, at := j, i*aRow; k < len(b); k, at = k+Panel, at+aStep {
				x, w := a[at], (*[Lanes]float32)(b[k:])
				s0, s1, s2, s3, s4, s5, s6, s7 = s0+x*w[0], s1+x*w[1], s2+x*w[2], s3+x*w[3], s4+x*w[4], s5+x*w[5], s6+x*w[6], s7+x*w[7]
			}
			*(*[Lanes]float32)(c[i*cRow+j:]) = [Lanes]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

// A Term is a row of a matrix, and its weight in a sum.
type Term struct {
	Row    int32
	Weight float32
}

// Combine sets dst, a padded row, to the weighted sum of some rows of m. There is at least one term.
func Combine(dst []float32, m Matrix, terms []Term) { combine(dst, m.Data, m.Stride, terms) }

func combineGo(dst, rows []float32, stride int, terms []Term) {
	clear(dst)
	for _, t := range terms {
		for i, x := range rows[int(t.Row)*stride:][:len(dst)] {
			dst[i] += t.Weight * x
		}
	}
}
