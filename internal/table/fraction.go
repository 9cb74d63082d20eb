package table

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
)

// appendFraction writes what strconv.AppendFloat does, with 'g' and the fewest digits, for most numbers
// between 1e-11 and 1, in under half the time. It declines the others.
func appendFraction(dst []byte, x float64) (_ []byte, ok bool) {
	n, places, ok := shortestDecimal(x)
	if !ok {
		return dst, false
	}
	if n < 1e16 {
		n, places = 10*n, places+1
	}
	first, zeros := '0'+byte(n/1e16), places-17 // after the point
	const mostZeros = 3
	if zeros <= mostZeros {
		dst = append(dst, "0.000"...)
		dst = append(dst[:len(dst)-mostZeros+zeros], first)
	} else {
		dst = append(dst, first, '.')
	}
	dst = binary.LittleEndian.AppendUint64(dst, eightDigits(n/1e8%1e8))
	dst = binary.LittleEndian.AppendUint64(dst, eightDigits(n%1e8))
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	if zeros > mostZeros {
		dst = append(bytes.TrimSuffix(dst, []byte(".")), 'e', '-', '0'+byte((zeros+1)/10), '0'+byte((zeros+1)%10))
	}
	return dst, true
}

// shortestDecimal returns the n, of 16 or 17 digits, for which n ÷ 10ᵖ reads back as x and ends in the most
// zeros; of several, the nearest. It is Giulietti's Schubfach, over the range where 128 bits are exact.
func shortestDecimal(x float64) (n uint64, places int, ok bool) {
	const one, bias = 1 << 52, 1075
	m, e := math.Float64bits(x)%one+one, bias-int(math.Float64bits(x)/one) // x is m ÷ 2ᵉ
	// With so many places, x and its neighbours are between 1 and 10 apart. 78913 ÷ 2¹⁸ is log₁₀ 2.
	places = e*78913>>18 + 1
	if !(x > 0 && x < 1) || places >= len(powersOfFive) || m == one { // a power of two has a nearer neighbour below
		return 0, 0, false
	}
	shift := uint(e-places+1) & 63
	scaled := func(halves uint64) (whole, fraction uint64) {
		high, low := bits.Mul64(halves, powersOfFive[places])
		return high<<(64-shift) | low>>shift, low << (64 - shift)
	}
	below, _ := scaled(2*m - 1) // the midpoints are never whole
	above, _ := scaled(2*m + 1)
	n, fraction := scaled(2 * m)
	_, up := bits.Add64(fraction, 1<<63-1+n&1, 0) // a half goes to the even side
	n += up
	if round := above - above%10; round > below {
		n = round
	}
	return n, places, true
}

// eightDigits spells n, with the first digit in the lowest byte. Each step halves the parts, and divides
// them all at once by multiplying.
func eightDigits(n uint64) uint64 {
	v := n/1e4 | n%1e4<<32
	hundreds := v * 10486 >> 20 & 0x0000007f0000007f
	v = hundreds | (v-100*hundreds)<<16
	tens := v * 103 >> 10 & 0x000f000f000f000f
	return tens | (v-10*tens)<<8 | 0x3030303030303030
}
