package corpus

import (
	"encoding/binary"
	"math/bits"
)

// appendChunks appends the start and the end of each run of text between ASCII white space. It reads
// 64 bytes at a time, since a test of each would be mispredicted at the end of every word.
func appendChunks(edges []int32, text string) []int32 {
	var window [64]byte
	inChunk := uint64(0) // at the end of the last window
	for at := 0; at <= len(text); at += len(window) {
		filled := uint64(1)<<copy(window[:], text[at:]) - 1
		for i := 0; i < len(window); i += 8 {
			filled &^= spacesIn(binary.LittleEndian.Uint64(window[i:])) << i
		}
		for turns := filled ^ (filled<<1 | inChunk); turns != 0; turns &= turns - 1 {
			edges = append(edges, int32(at+bits.TrailingZeros64(turns)))
		}
		inChunk = filled >> 63
	}
	return edges
}

// spacesIn returns a bit for each of eight bytes that is a space, or lies between a tab and a carriage return.
func spacesIn(v uint64) uint64 {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	atLeast := func(b uint64) uint64 { return (v | tops) - b*ones } // in the top bit of each ASCII byte
	spaces := (atLeast('\t')&^atLeast('\r'+1) | atLeast(' ')&^atLeast(' '+1)) &^ v & tops
	return spaces >> 7 * 0x0102040810204080 >> 56
}
