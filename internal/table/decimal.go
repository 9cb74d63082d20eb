package table

import (
	"math"
	"math/bits"
)

// powersOfFive holds all that fit in 64 bits.
var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for k := 1; k < len(powers); k++ {
		powers[k] = 5 * powers[k-1]
	}
	return powers
}()

// parseDecimal gives what strconv.ParseFloat does for a numeral such as -0.0123 or 1.23e-05, in a third
// of the time, and declines any other spelling. Reading a table of probabilities is mostly this.
func parseDecimal(s string) (x float64, ok bool) {
	if s == "" {
		return 0, false
	}
	negative := 0 // a number, as a branch on the sign of draws would be a guess
	if s[0] == '-' {
		negative = 1
	}
	s = s[negative:]
	digits, rest := appendDigits(0, s)
	if len(rest) == len(s) {
		return 0, false
	}
	places := 0
	if rest != "" && rest[0] == '.' {
		fraction := rest[1:]
		digits, rest = appendDigits(digits, fraction)
		places = len(fraction) - len(rest)
	}
	if len(rest) == len("e-05") && rest[0]|0x20 == 'e' && (rest[1] == '-' || rest[1] == '+') {
		sign, exponent := rest[1], uint64(0)
		if exponent, rest = appendDigits(0, rest[2:]); sign == '-' {
			places += int(exponent)
		} else {
			places -= int(exponent)
		}
	}
	if rest != "" || places < 0 || places >= len(powersOfFive) {
		return 0, false
	}
	if digits != 0 {
		x = overPowerOfTen(digits, places)
	}
	return math.Float64frombits(math.Float64bits(x) | uint64(negative)<<63), true
}

// appendDigits reads digits onto n, and stops before one that could overflow it.
func appendDigits(n uint64, s string) (_ uint64, rest string) {
	for ; len(s) >= 8 && n < 1e11; s = s[8:] { // eight at a time, as in Lemire's fast_float
		v := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
		if ((v+0x4646464646464646)|(v-0x3030303030303030))&0x8080808080808080 != 0 {
			break
		}
		v -= 0x3030303030303030
		v = (v*10 + v>>8) & 0x00ff00ff00ff00ff
		v = (v*100 + v>>16) & 0x0000ffff0000ffff
		n = n*1e8 + (v*10000+v>>32)&0xffffffff
	}
	for ; s != "" && s[0]-'0' <= 9 && n < 1e18; s = s[1:] {
		n = n*10 + uint64(s[0]-'0')
	}
	return n, s
}

// overPowerOfTen rounds n ÷ 5ᵏ ÷ 2ᵏ once: the quotient has at least 62 bits, and its last says whether
// anything remained.
func overPowerOfTen(n uint64, k int) float64 {
	up, down := bits.LeadingZeros64(n), bits.LeadingZeros64(powersOfFive[k])
	n <<= up
	quotient, remainder := bits.Div64(n>>2, n<<62, powersOfFive[k]<<down)
	const bias, mantissaBits = 1023, 52
	scale := math.Float64frombits(uint64(bias+down-up-62-k) << mantissaBits)
	return float64(int64(quotient|min(remainder, 1))) * scale
}
