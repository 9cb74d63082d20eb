package corpus

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/regbayes/regbayes/internal/kernel"
)

// An interner numbers strings in order of first occurrence. The zero value is empty.
//
// It is a hash table with linear probing. Reading a corpus is mostly look-ups in it, so unlike a
// Go map it holds short strings in their slots, and can wait for the memory of many look-ups at once.
type interner struct {
	text   []byte   // the strings, end to end
	bounds []uint32 // where each starts in text, then the length of text
	slots  []slot   // a power of two, at most two thirds full
	warmth int32    // the sum of what warm read, which keeps the compiler from dropping the reads
}

// A slot holds a string's key and its number plus one, so that the zero slot is free.
type slot struct {
	head   uint64
	tail   uint32
	number int32
}

// A key is a short string's bytes, or a long one's hash, under a byte that holds its length.
type key struct {
	head uint64
	tail uint32
	home uint32 // where the search for it starts
}

const (
	// longestKey is the longest string that is its own key, and so is found without reading the text.
	longestKey = 11
	// lookAhead is how many look-ups are warmed at a time.
	lookAhead = 128
)

// hashSeed varies from run to run; the numbering does not depend on it.
var (
	hashSeed   = maphash.MakeSeed()
	multiplier = maphash.String(hashSeed, "") | 1
)

// keyOf returns the key of the first n bytes of a text. Reading past them spares it a branch on n.
func keyOf(text string, n int) (k key) {
	var padded [longestKey + 1]byte
	switch {
	case n > longestKey:
		k.head, k.tail = maphash.String(hashSeed, text[:n]), 0xFF<<24
	case len(text) < len(padded):
		copy(padded[:], text)
		return keyOf(string(padded[:]), n)
	default:
		k.head = eightBytes(text) & (1<<uint(8*n) - 1)
		k.tail = uint32(eightBytes(text[4:])&(1<<uint(8*max(n-4, 0))-1)>>32) | uint32(n)<<24
	}
	k.home = home(k.head, k.tail)
	return k
}

func home(head uint64, tail uint32) uint32 {
	high, low := bits.Mul64(head^multiplier, multiplier+uint64(tail)<<1)
	return uint32((high ^ low) * multiplier >> 32)
}

func eightBytes(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

func (in *interner) find(s string) (int32, bool) {
	if len(in.slots) == 0 {
		return 0, false
	}
	found := in.probe(s, keyOf(s, len(s)))
	return max(found.number-1, 0), found.number > 0
}

// add returns the number of s, and whether s is new.
func (in *interner) add(s string) (id int32, isNew bool) { return in.addKeyed(s, keyOf(s, len(s))) }

func (in *interner) addKeyed(s string, k key) (id int32, isNew bool) {
	if 3*len(in.bounds) >= 2*len(in.slots) {
		in.reserve(len(in.bounds) + 1)
	}
	found := in.probe(s, k)
	if isNew = found.number == 0; isNew {
		*found = slot{k.head, k.tail, int32(len(in.bounds))}
		in.text = append(in.text, s...)
		in.bounds = append(in.bounds, uint32(len(in.text)))
	}
	return found.number - 1, isNew
}

// addAll appends the number of each string.
func (in *interner) addAll(ids []int32, list []string) []int32 {
	var keys [lookAhead]key
	for batch := range slices.Chunk(list, lookAhead) {
		for i, s := range batch {
			keys[i] = keyOf(s, len(s))
		}
		in.warm(keys[:len(batch)])
		for i, s := range batch {
			id, _ := in.addKeyed(s, keys[i])
			ids = append(ids, id)
		}
	}
	return ids
}

// warm brings the keys' slots into the cache. No read depends on another, so the misses overlap.
func (in *interner) warm(keys []key) {
	sum, slots := in.warmth, in.slots
	for i := 0; i < len(keys) && slots != nil; i++ {
		sum += slots[keys[i].home&uint32(len(slots)-1)].number
	}
	in.warmth = sum
}

// strings lists the strings by number.
func (in *interner) strings() []string {
	text := string(in.text)
	list := make([]string, max(len(in.bounds)-1, 0))
	for i := range list {
		list[i] = text[in.bounds[i]:in.bounds[i+1]]
	}
	return list
}

// probe returns the slot of s, or the free slot where it belongs.
func (in *interner) probe(s string, k key) *slot {
	for i, mask := k.home, uint32(len(in.slots)-1); ; i++ {
		at := &in.slots[i&mask]
		if at.number == 0 || at.head == k.head && at.tail == k.tail && (len(s) <= longestKey || string(in.text[in.bounds[at.number-1]:in.bounds[at.number]]) == s) {
			return at
		}
	}
}

// reserve makes room for at least n strings, which must be more than there are.
func (in *interner) reserve(n int) {
	old := in.slots
	if old == nil {
		in.bounds = []uint32{0}
	}
	in.slots = kernel.Large[slot](1 << bits.Len(uint(max(3*n/2, 32))))
	clear(in.slots) // a fresh page that is read before it is written faults twice
	const bytesPerString = 8
	room := len(in.slots)*2/3 - len(in.bounds) // append grows by a quarter, which leaves more garbage
	in.text, in.bounds = slices.Grow(in.text, max(len(in.text), room*bytesPerString)), slices.Grow(in.bounds, room)
	mask := uint32(len(in.slots) - 1)
	for _, used := range old {
		if used.number == 0 {
			continue
		}
		i := home(used.head, used.tail)
		for in.slots[i&mask].number != 0 {
			i++
		}
		in.slots[i&mask] = used
	}
}
