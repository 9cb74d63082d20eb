package corpus

// An interner numbers strings in order of first occurrence. The zero value is empty.
type interner struct {
	strings []string
	ids     map[string]int32
}

func (in *interner) find(s string) (int32, bool) {
	id, ok := in.ids[s]
	return id, ok
}

// add returns the number of s, and whether s is new.
func (in *interner) add(s string) (id int32, isNew bool) {
	if id, ok := in.ids[s]; ok {
		return id, false
	}
	if in.ids == nil {
		in.ids = map[string]int32{}
	}
	id = int32(len(in.strings))
	in.ids[s] = id
	in.strings = append(in.strings, s)
	return id, true
}
