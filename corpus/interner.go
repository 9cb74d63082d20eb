package corpus

import (
	"hash/maphash"
	"slices"
)

// An interner numbers strings in order of first occurrence. The zero value is empty.
//
// It is a hash table with linear probing. Reading a corpus is mostly look-ups in it, so unlike a
// Go map it keeps the strings side by side, where the common ones stay in the cache.
type interner struct {
	text   []byte   // the strings, end to end
	bounds []uint32 // where each starts in text, then the length of text
	slots  []slot   // a power of two, at most half full
}

// A slot holds a string's hash and its number plus one, so that the zero slot is free.
type slot struct {
	hash   uint32
	number int32
}

// hashSeed varies from run to run; the numbering does not depend on it.
var hashSeed = maphash.MakeSeed()

func (in *interner) find(s string) (int32, bool) {
	if len(in.slots) == 0 {
		return 0, false
	}
	found, _ := in.probe(s)
	return max(found.number-1, 0), found.number > 0
}

// add returns the number of s, and whether s is new.
func (in *interner) add(s string) (id int32, isNew bool) {
	if 2*len(in.bounds) >= len(in.slots) {
		in.grow()
	}
	found, hash := in.probe(s)
	if isNew = found.number == 0; isNew {
		*found = slot{hash, int32(len(in.bounds))}
		in.text = append(in.text, s...)
		in.bounds = append(in.bounds, uint32(len(in.text)))
	}
	return found.number - 1, isNew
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
func (in *interner) probe(s string) (*slot, uint32) {
	hash := uint32(maphash.String(hashSeed, s))
	mask := uint32(len(in.slots) - 1)
	for i := hash; ; i++ {
		at := &in.slots[i&mask]
		if at.number == 0 || at.hash == hash && string(in.text[in.bounds[at.number-1]:in.bounds[at.number]]) == s {
			return at, hash
		}
	}
}

func (in *interner) grow() {
	old := in.slots
	if old == nil {
		in.bounds = []uint32{0}
	}
	in.slots = make([]slot, max(2*len(old), 64))
	in.text = slices.Grow(in.text, len(in.text)) // append grows by a quarter, which leaves more garbage
	in.bounds = slices.Grow(in.bounds, len(in.bounds))
	mask := uint32(len(in.slots) - 1)
	for _, used := range old {
		if used.number == 0 {
			continue
		}
		i := used.hash
		for in.slots[i&mask].number != 0 {
			i++
		}
		in.slots[i&mask] = used
	}
}
