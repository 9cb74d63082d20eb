// Package interner numbers strings, faster than a map can and without work for the garbage collector.
package interner

import (
	"encoding/binary"
	"hash/maphash"
	"iter"
	"math/bits"
	"runtime"
	"slices"

	"github.com/regbayes/regbayes/internal/kernel"
)

// A Table numbers strings in order of first occurrence. The zero value is empty.
//
// It is a hash table with linear probing. Reading a corpus is mostly look-ups in one, so unlike a
// Go map it holds short strings in their slots, and can wait for the memory of many look-ups at once.
type Table struct {
	text   []byte   // the strings, end to end
	bounds []uint32 // where each starts in text, then the length of text
	slots  []slot   // a power of two, at most two thirds full
}

// A slot holds a string's key and its number plus one, so that the zero slot is free.
type slot struct {
	head   uint64
	tail   uint32
	number int32
}

// A Key is a short string's bytes, or a long one's hash, under a byte that holds its length.
type Key struct {
	head uint64
	tail uint32
	home uint32 // where the search for it starts
}

const (
	// longestKey is the longest string that is its own key, and so is found without reading the text.
	longestKey = 11
	// LookAhead is how many look-ups are warmed at a time.
	LookAhead = 128
)

// hashSeed varies from run to run; the numbering does not depend on it.
var (
	hashSeed   = maphash.MakeSeed()
	multiplier = maphash.String(hashSeed, "") | 1
)

// masks keep the first n bytes of a key.
var masks = func() (masks [longestKey + 1]Key) {
	for n := range masks {
		masks[n] = Key{head: 1<<(8*n) - 1, tail: 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// KeyOf returns the key of the first n bytes of a text. Reading past them spares it a branch on n.
func KeyOf(text string, n int) (k Key) {
	var padded [longestKey + 1]byte
	switch {
	case n > longestKey:
		k.head, k.tail = maphash.String(hashSeed, text[:n]), 0xFF<<24
	case len(text) < len(padded):
		copy(padded[:], text)
		return KeyOf(string(padded[:]), n)
	default:
		k.head = eightBytes(text) & masks[n].head
		k.tail = uint32(eightBytes(text[4:])>>32)&masks[n].tail | uint32(n)<<24
	}
	k.home = home(k.head, k.tail)
	return k
}

func home(head uint64, tail uint32) uint32 {
	high, low := bits.Mul64(head^multiplier, multiplier+uint64(tail)<<1)
	return uint32((high ^ low) * multiplier >> 32)
}

func eightBytes(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

// Find returns the number of s, if it has one.
func (t *Table) Find(s string) (int32, bool) {
	if len(t.slots) == 0 {
		return 0, false
	}
	found := t.probe(s, KeyOf(s, len(s)))
	return max(found.number-1, 0), found.number > 0
}

// Add returns the number of s, and whether s is new.
func (t *Table) Add(s string) (id int32, isNew bool) { return t.AddKeyed(s, KeyOf(s, len(s))) }

// AddKeyed is Add for a string whose key is at hand.
func (t *Table) AddKeyed(s string, k Key) (id int32, isNew bool) {
	if 3*len(t.bounds) >= 2*len(t.slots) {
		t.Reserve(len(t.bounds) + 1)
	}
	found := t.probe(s, k)
	if isNew = found.number == 0; isNew {
		*found = slot{k.head, k.tail, int32(len(t.bounds))}
		t.text = append(t.text, s...)
		t.bounds = append(t.bounds, uint32(len(t.text)))
	}
	return found.number - 1, isNew
}

// AddAll appends the number of each string.
func (t *Table) AddAll(ids []int32, list []string) []int32 {
	for s, k := range t.warmed(list) {
		id, _ := t.AddKeyed(s, k)
		ids = append(ids, id)
	}
	return ids
}

// FindAll appends the number of each string, or −1. The table must not be empty.
func (t *Table) FindAll(ids []int32, list []string) []int32 {
	for s, k := range t.warmed(list) {
		ids = append(ids, t.probe(s, k).number-1)
	}
	return ids
}

// warmed yields strings with their keys, whose slots are in the cache.
func (t *Table) warmed(list []string) iter.Seq2[string, Key] {
	return func(yield func(string, Key) bool) {
		var keys [LookAhead]Key
		for batch := range slices.Chunk(list, LookAhead) {
			for i, s := range batch {
				keys[i] = KeyOf(s, len(s))
			}
			t.Warm(keys[:len(batch)])
			for i, s := range batch {
				if !yield(s, keys[i]) {
					return
				}
			}
		}
	}
}

// Warm brings the keys' slots into the cache. No read depends on another, so the misses overlap.
func (t *Table) Warm(keys []Key) {
	sum, slots := int32(0), t.slots
	for i := 0; i < len(keys) && slots != nil; i++ {
		sum += slots[keys[i].home&uint32(len(slots)-1)].number
	}
	runtime.KeepAlive(sum) // or the compiler would drop the reads
}

// Strings lists the strings by number.
func (t *Table) Strings() []string {
	text := string(t.text)
	list := make([]string, max(len(t.bounds)-1, 0))
	for i := range list {
		list[i] = text[t.bounds[i]:t.bounds[i+1]]
	}
	return list
}

// probe returns the slot of s, or the free slot where it belongs.
func (t *Table) probe(s string, k Key) *slot {
	for i, mask := k.home, uint32(len(t.slots)-1); ; i++ {
		at := &t.slots[i&mask]
		if at.number == 0 || at.head == k.head && at.tail == k.tail && (len(s) <= longestKey || string(t.text[t.bounds[at.number-1]:t.bounds[at.number]]) == s) {
			return at
		}
	}
}

// Reserve makes room for at least n strings, which must be more than there are.
func (t *Table) Reserve(n int) {
	old := t.slots
	if old == nil {
		t.bounds = []uint32{0}
	}
	t.slots = kernel.Large[slot](1 << bits.Len(uint(max(3*n/2, 32))))
	clear(t.slots) // a fresh page that is read before it is written faults twice
	const bytesPerString = 8
	room := len(t.slots)*2/3 - len(t.bounds) // append grows by a quarter, which leaves more garbage
	t.text, t.bounds = slices.Grow(t.text, max(len(t.text), room*bytesPerString)), slices.Grow(t.bounds, room)
	mask := uint32(len(t.slots) - 1)
	for _, used := range old {
		if used.number == 0 {
			continue
		}
		i := home(used.head, used.tail)
		for t.slots[i&mask].number != 0 {
			i++
		}
		t.slots[i&mask] = used
	}
}
