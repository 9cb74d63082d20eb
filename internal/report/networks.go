package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/internal/table"
	"github.com/regbayes/regbayes/models/neural"
)

// Trained says what a network that was just fitted is, and what it learned from.
func Trained(m *neural.Model) string {
	n, outcomes := m.Training().Trained, len(m.Outcomes())
	switch {
	case m.FindsSpans():
		return fmt.Sprintf("A tagger of %s from %s", Counted(outcomes/len("BIES"), "type"), Counted(n, "sentence"))
	case m.Kind() == neural.Tagger:
		return fmt.Sprintf("A tagger of %s from %s", Counted(outcomes, "tag"), Counted(n, "sentence"))
	}
	return fmt.Sprintf("A classifier of %s classes from %s", Count(outcomes), Counted(n, "document"))
}

// A Class is how well the teacher and the student find one class, tag or type of span.
type Class struct {
	neural.ClassScore
	StudentPrecision float64 `json:"student_precision"`
	StudentRecall    float64 `json:"student_recall"`
	StudentF1        float64 `json:"student_f1"`
}

// Classes lists those that the labels or the teacher's answers hold.
func Classes(e *neural.Evaluation) (classes []Class) {
	student := map[string]neural.ClassScore{}
	for _, s := range e.Student.Classes {
		student[s.Name] = s
	}
	for _, t := range e.Teacher.Classes {
		s := student[t.Name]
		classes = append(classes, Class{t, s.Precision, s.Recall, s.F1})
	}
	return classes
}

// Labels has each document's label and probabilities.
func Labels(p *neural.Prediction) Rows {
	columns := []string{"id", "label"}
	for _, class := range p.Outcomes {
		columns = append(columns, "p_"+class)
	}
	return Rows{Columns: columns, Fill: func(t *table.Writer, d int) {
		t.Text(p.Label(d))
		for _, probability := range p.Probabilities(d) {
			t.Float(probability)
		}
	}}
}

// Entities has a row for each span that a tagger found.
func Entities(p *neural.Prediction) Rows {
	entities := p.Entities()
	documents := make([]int, len(entities))
	for i, e := range entities {
		documents[i] = e.Document
	}
	return Rows{Columns: []string{"id", "text", "type", "start", "end", "probability"}, Documents: documents, Fill: func(t *table.Writer, i int) {
		e := &entities[i]
		t.Text(e.Text)
		t.Text(e.Type)
		t.Int(e.Offset.Start)
		t.Int(e.Offset.End)
		t.Float(e.Probability)
	}}
}

// CoNLL has a line for each token, whatever the table's format.
func CoNLL(p *neural.Prediction, docs *corpus.Corpus) Rows {
	columns := []string{"word", "label"}
	if _, tagged := docs.TokenColumn(corpus.TagColumn); docs.IsCoNLL() {
		columns = []string{"line", "label"}
	} else if tagged {
		columns = []string{"word", "tag", "label"}
	}
	return Rows{Columns: columns, verbatim: func(w io.Writer) error { return docs.WriteCoNLL(w, p.Tags()) }}
}

// Tokens has a row for each token of [corpus.Corpus.TokenRows], with its own tag if it has one, and the tagger's as its label.
func Tokens(p *neural.Prediction, docs *corpus.Corpus) Rows {
	tags, columns := p.Tags(), []string{"id", "sentence", "word", "label", "probability"}
	own, tagged := docs.TokenColumn(corpus.TagColumn)
	if tagged {
		columns = slices.Insert(columns, slices.Index(columns, "label"), "tag")
	}
	sentences, _ := docs.TokenColumn("sentence")
	documents := make([]int, len(tags))
	for token := range documents {
		documents[token] = docs.DocumentOf(token)
	}
	return Rows{Columns: columns, Documents: documents, Fill: func(t *table.Writer, token int) {
		sentence, _ := strconv.Atoi(sentences[token]) // the reader numbered them
		t.Int(sentence)
		if t.Text(docs.Forms()[docs.Form(token)]); tagged {
			t.Text(own[token])
		}
		t.Text(tags[token])
		t.Float(p.Probabilities(token)[p.Best[token]])
	}}
}
