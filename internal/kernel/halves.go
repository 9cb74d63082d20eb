package kernel

import "math"

// A half is an IEEE 754 float of 16 bits, which is good to 1 part in 2,000. Rows keep two of them in the
// bits of each float32. A half's exponent and fraction are those of a float32, 2¹¹² times too small and
// 13 bits short.

func halfAt(row []float32, i int) float32 {
	half := math.Float32bits(row[i/2]) >> (i % 2 * 16)
	return math.Float32frombits(half&0x8000<<16|half&0x7fff<<13) * 0x1p112
}

// halve writes an even number of values as halves.
func halve(dst, values []float32) {
	for i := range len(values) / 2 {
		dst[i] = math.Float32frombits(halfOf(values[2*i]) | halfOf(values[2*i+1])<<16)
	}
}

func halfOf(x float32) uint32 {
	const infinity = 0x7c00
	bits := math.Float32bits(x * 0x1p-112)
	return bits>>16&0x8000 | min((bits&math.MaxInt32+0xfff+bits>>13&1)>>13, infinity) // ties go to even
}

func halvingTileGo(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32) {
	var sums [Panel]float32
	for i := 0; i*cRow < len(c); i++ {
		roundedTileGo(sums[:], Panel, a[i*aRow:], aRow, aStep, b, bias)
		halve(c[i*cRow:], sums[:])
	}
}
