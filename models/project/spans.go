package project

import (
	"slices"

	"github.com/regbayes/regbayes/internal/tagging"
)

// sentences returns the tags that a class for each token stands for. An unlabelled token is in no span.
func (m *model) sentences(classes []int32) (sentences [][]tagging.Tag) {
	byClass, tags := tagging.Parse(m.Classes), make([]tagging.Tag, len(classes))
	for i, k := range classes {
		if k != unlabelled {
			tags[i] = byClass[k]
		}
	}
	for start, end := 0, 0; start < len(tags); start = end {
		_, end = m.docs.Sentence(start)
		sentences = append(sentences, tags[start:end])
	}
	return sentences
}

// countSpans leaves out the predicted spans that reach an unlabelled token.
func (m *model) countSpans(predicted, truth []int32) tagging.Counts {
	if m.Sequence == "" || truth == nil {
		return tagging.Counts{}
	}
	var score tagging.Score
	wanted := m.sentences(truth)
	for s, tags := range m.sentences(predicted) {
		found := slices.DeleteFunc(slices.Collect(tagging.Spans(tags)), func(span tagging.Span) bool {
			return slices.Contains(truth[span.Start:span.End], unlabelled)
		})
		score.Add(found, slices.Collect(tagging.Spans(wanted[s])))
		truth = truth[len(tags):]
	}
	return score.Counts
}

// schemeEvidence is what some tags say of their scheme.
type schemeEvidence struct {
	spans   bool
	forIOB1 int // how many more of them break IOB2
}

func (e *schemeEvidence) add(sentences [][]tagging.Tag) {
	inSpan := func(tag tagging.Tag) bool { return tag.Role != tagging.Outside }
	e.spans = e.spans || slices.ContainsFunc(sentences, func(tags []tagging.Tag) bool { return slices.ContainsFunc(tags, inSpan) })
	broken := tagging.Broken(sentences, tagging.IOB2, tagging.IOB1)
	e.forIOB1 += broken[0] - broken[1]
}

// judgeScheme tells IOB1 from IOB2, which have the same tags, by which fits better so far: the labels, or
// failing that the likeliest tags. It returns "" where the tags speak for themselves.
func (m *model) judgeScheme(truth, likeliest []int32) string {
	if slices.ContainsFunc(tagging.Parse(m.Classes), tagging.Tag.Closes) {
		return ""
	}
	m.ofLabels.add(m.sentences(truth))
	m.ofLikeliest.add(m.sentences(likeliest))
	evidence := m.ofLabels
	if !evidence.spans || m.unknownLabel != nil {
		evidence = m.ofLikeliest
	}
	switch {
	case !evidence.spans:
		return ""
	case evidence.forIOB1 > 0:
		return tagging.IOB1
	}
	return tagging.IOB2
}
