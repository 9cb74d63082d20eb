package kernel

import "math"

// AVX2 multiplies 16-bit integers twice as fast as floats, and they take half the cache. So a large
// product rounds each row of its left factor, and each column of its right, to whole numbers of a unit
// of its own. The unit is 1/32767 of the vector's length, so by Cauchy and Schwarz no sum overflows.
// An element of the result is off by about 1e-5 of the two lengths' product, and depends on no other
// row or column.
//
// A rounded vector is its pairs of integers, each in the bits of a float32, and then its unit.

// roundFrom is the least depth and width of a right factor that is rounded. Only the processors that
// gain by it lower this.
var roundFrom = math.MaxInt

// roundedSize returns the size of n values once they are rounded.
func roundedSize(n int) int { return (n+1)/2 + 1 }

// unitOf takes a squared length. A vector of zeros has a unit too.
func unitOf(squares float32) float32 {
	return float32(math.Sqrt(float64(squares+1e-30))) / math.MaxInt16
}

func pairOf(x, y, unit float32) float32 {
	whole := func(x float32) uint32 { return uint32(uint16(int32(math.RoundToEven(float64(x / unit))))) }
	return math.Float32frombits(whole(x) | whole(y)<<16)
}

// roundRows makes dst the rounded rows of m.
func roundRows(dst *Matrix, m Matrix) {
	dst.Resize(m.Rows, roundedSize(m.Cols))
	for i := range m.Rows {
		dst.Row(i)[dst.Cols-1] = roundRow(dst.Padded(i), m.Padded(i))
	}
}

// roundRowGo writes the pairs of a padded row.
func roundRowGo(dst, src []float32) (unit float32) {
	squares := float32(0)
	for _, x := range src {
		squares += x * x
	}
	unit = unitOf(squares)
	for k := range len(src) / 2 {
		dst[k] = pairOf(src[2*k], src[2*k+1], unit)
	}
	return unit
}

// roundPanelGo makes dst a panel of the first columns of src, rounded. The two may be the same.
func roundPanelGo(dst, src []float32, stride, depth int) {
	for j := range Panel {
		column := make([]float32, depth+depth%2)
		for k := range depth {
			column[k] = src[k*stride+j]
		}
		unit := roundRowGo(column, column)
		for k, x := range append(column[:len(column)/2], unit) {
			dst[k*Panel+j] = x
		}
	}
}

func roundedTileGo(c []float32, cRow int, a []float32, aRow, aStep int, b, bias []float32) {
	pairs := len(b)/Panel - 1
	for i := 0; i*cRow < len(c); i++ {
		for j := range Panel {
			sum := int32(0)
			for k := range pairs {
				x, w := int32(math.Float32bits(a[i*aRow+k*aStep])), int32(math.Float32bits(b[k*Panel+j]))
				sum += int32(int16(x))*int32(int16(w)) + (x>>16)*(w>>16)
			}
			c[i*cRow+j] = float32(sum)*a[i*aRow+pairs*aStep]*b[pairs*Panel+j] + bias[j]
		}
	}
}
