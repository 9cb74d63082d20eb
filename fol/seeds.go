package fol

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/regbayes/regbayes/internal/table"
)

// A Seed gives a word, phrase or wildcard to a topic, which is a name or a number from 1.
type Seed struct {
	Topic string `json:"topic"`
	Word  string `json:"word"`
	Line  int    `json:"line,omitempty"` // in the table that it came from, for messages
}

// Seeds makes one seed rule for each topic, named after it. Topics that no rule file declares take
// the lowest free numbers, in order of first mention.
func Seeds(seeds ...Seed) *Rules {
	return &Rules{parts: []part{{Name: "seeds", Seeds: slices.Clone(seeds)}}}
}

// wordsInCell splits "jpeg, gif", but not "1,000".
var wordsInCell = regexp.MustCompile(`(?:\d,\d|[^,;\n])+`)

// ReadSeeds reads a table with the columns topic and word, and returns its [Seeds]. A cell may list
// several words between commas. An empty encoding is UTF-8.
func ReadSeeds(path, encoding string) (*Rules, error) {
	t, err := table.Read(path, table.Options{Encoding: encoding, Expect: []string{"topic", "word"}})
	if err != nil {
		return nil, err
	}
	const layout = "seeds are a .csv or .tsv table with the header topic,word and one word a row"
	topics, err := t.Require("topic")
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, layout)
	}
	cells, ok := t.Column("words")
	if !ok {
		if cells, err = t.Require("word"); err != nil {
			return nil, fmt.Errorf("%w; %s", err, layout)
		}
	}
	p := part{Name: path}
	for row, cell := range cells {
		topic, before := strings.TrimSpace(topics[row]), len(p.Seeds)
		for _, word := range wordsInCell.FindAllString(cell, -1) {
			if word = strings.TrimSpace(word); word != "" {
				p.Seeds = append(p.Seeds, Seed{topic, word, t.Line(row)})
			}
		}
		if topic == "" || len(p.Seeds) == before {
			return nil, fmt.Errorf("%s: this row lacks its topic or its word; fill in both, or delete it", t.Place(row))
		}
	}
	if p.Seeds == nil {
		return nil, fmt.Errorf("%s: has no seeds; %s", path, layout)
	}
	return &Rules{parts: []part{p}}, nil
}

// addSeeds declares what a rule file would: "topics t" and "rule t: seed(t, {...})".
func (d *declarations) addSeeds(p part) {
	src := &source{name: p.Name}
	words := map[string]*node{}
	for _, seed := range p.Seeds {
		at, key := place{source: src, tableLine: seed.Line}, valueKey(seed.Topic)
		if words[key] == nil {
			words[key] = &node{op: opSet, at: at}
			topic, name := d.seededTopic(seed.Topic, at)
			for slices.ContainsFunc(d.rules, func(s statement) bool { return s.Name == name }) {
				name += "_seeds"
			}
			call := &node{op: opCall, at: at, text: "seed", args: []*node{topic, words[key]}}
			d.rules = append(d.rules, statement{Rule{Name: name, at: at}, call})
		}
		words[key].args = append(words[key].args, &node{op: opString, at: at, text: seed.Word})
	}
}

func (d *declarations) seededTopic(cell string, at place) (topic *node, name string) {
	if number, ok := table.ParseNumber(cell); ok {
		topic = &node{op: opNumber, at: at, number: number, text: valueKey(cell)}
		d.topics = append(d.topics, topicDeclaration{set: topic})
		return topic, unnamedTopic + topic.text
	}
	if !slices.ContainsFunc(d.topics, func(t topicDeclaration) bool { return strings.EqualFold(t.name.text, cell) }) {
		d.topics = append(d.topics, topicDeclaration{name: token{text: cell, at: at}})
	}
	return &node{op: opString, at: at, text: cell}, cell
}
