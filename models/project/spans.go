package project

import (
	"iter"
	"math"
	"slices"
	"strings"
)

// A tag is a class such as B-PER. One without a prefix lies outside all spans.
type tag struct {
	prefix byte
	kind   string
}

func (m *model) tags() []tag {
	tags := make([]tag, len(m.Classes))
	for k, class := range m.Classes {
		if len(class) > 2 && class[1] == '-' && strings.IndexByte("BIESLU", class[0]) >= 0 {
			tags[k] = tag{class[0], class[2:]}
		}
	}
	return tags
}

// continues reports whether a tag carries on the span of the one before, as CoNLL's scorer has it.
func (t tag) continues(previous tag) bool {
	return t.kind == previous.kind && (previous.prefix == 'B' || previous.prefix == 'I') && (t.prefix == 'I' || t.prefix == 'E' || t.prefix == 'L')
}

// A span is the tokens from start up to end.
type span struct {
	start, end int
	kind       string
}

// spans yields the spans that a class for each token marks.
func (m *model) spans(classes []int32) iter.Seq[span] {
	tags := m.tags()
	return func(yield func(span) bool) {
		for start, end := 0, 0; start < len(classes); start = end {
			if end = start + 1; classes[start] == unlabelled || tags[classes[start]].prefix == 0 {
				continue
			}
			_, limit := m.docs.Sentence(start)
			for end < limit && classes[end] != unlabelled && tags[classes[end]].continues(tags[classes[end-1]]) {
				end++
			}
			if !yield(span{start, end, tags[classes[start]].kind}) {
				return
			}
		}
	}
}

// spanF1 leaves out the predicted spans that reach an unlabelled token.
func (m *model) spanF1(predicted, truth []int32) float64 {
	if m.Sequence == "" {
		return math.NaN()
	}
	wanted := map[span]bool{}
	for s := range m.spans(truth) {
		wanted[s] = true
	}
	var found, right float64
	for s := range m.spans(predicted) {
		if !slices.Contains(truth[s.start:s.end], unlabelled) {
			if found++; wanted[s] {
				right++
			}
		}
	}
	return 2 * right / (found + float64(len(wanted)))
}

// judgeScheme tells IOB1 from IOB2, which have the same tags, by how most spans begin: in the labels,
// or failing that in the likeliest tags. It returns "" where the tags speak for themselves.
func (m *model) judgeScheme(truth, likeliest []int32) string {
	tags := m.tags()
	if slices.ContainsFunc(tags, func(t tag) bool { return t.prefix != 0 && t.prefix != 'B' && t.prefix != 'I' }) {
		return ""
	}
	for _, classes := range [][]int32{truth, likeliest} {
		starts := map[byte]int{}
		for s := range m.spans(classes) {
			starts[tags[classes[s.start]].prefix]++
		}
		if starts['I'] > starts['B'] {
			return "IOB1"
		} else if starts['B'] > 0 {
			return "IOB2"
		}
	}
	return ""
}
