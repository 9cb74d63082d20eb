package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"

	"github.com/regbayes/regbayes/models/lda"
	"github.com/regbayes/regbayes/posterior"
)

//go:embed page.html
var pageText string

// A Topic is one topic as summaries show it.
type Topic struct {
	Number int                   `json:"number"` // from 1
	Name   string                `json:"name"`
	Size   float64               `json:"size"`
	Words  []lda.WordProbability `json:"words"`
}

// Percent returns the topic's share of all tokens.
func (t Topic) Percent() string { return fmt.Sprintf("%.1f%%", 100*t.Size) }

// Topics describes each of a model's topics by its top words.
func Topics(m *lda.Model, words int) []Topic {
	names, sizes := m.Names(), m.Sizes()
	topics := make([]Topic, len(names))
	for k := range topics {
		topics[k] = Topic{k + 1, names[k], sizes[k], m.TopWords(k, words)}
	}
	return topics
}

// A Page is the contents of report.html.
type Page struct {
	Headline string
	Rules    []posterior.Account
	Topics   []Topic
	Sections []Section
	Warnings []string
}

// A Section is a titled table, whose first row is its header.
type Section struct {
	Title string
	Rows  [][]string
	Note  string // below the table, if any
}

// Write writes the page as one file that needs no network.
func (p Page) Write(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{"ruleTable": RuleTable}).Parse(pageText)
	if err != nil {
		return err
	}
	return page.Execute(w, p)
}
