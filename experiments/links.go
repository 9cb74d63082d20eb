package main

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/models/lda"
)

// pubmedRules has three blocks, between blank lines: seeds, rules on pairs of words, rules on sentences.
//
//go:embed pubmed.rules
var pubmedRules string

const mixedRules = `
	topics graphics, mac
	rule seed:    seed(graphics, {"graphics", "image", "jpeg", "gif", "polygon"})   share 0.7
	rule must:    must_link({"ide", "scsi", "printer", "mouse"})   share 0.55
	rule cannot:  cannot_link({"windows"}, {"dos", "microsoft"})
	rule docseed: docseed(mac, "group", "comp.sys.mac.hardware")   share 0.5`

// linkedTopics measures how closely mixed rules land, and what rules that link tokens cost.
func linkedTopics(ctx context.Context, s settings) error {
	comp, err := ratedStudy{folder: "20newsgroups", groups: "comp."}.read(s, "train")
	if err != nil {
		return err
	}
	pubmed, err := corpus.Read(filepath.Join(s.data, "pubmed", "train.jsonl.gz"), corpus.Options{})
	if err != nil {
		return err
	}
	blocks := strings.Split(strings.ReplaceAll(pubmedRules, "\r", ""), "\n\n")
	fmt.Println("| corpus | rules | seconds | ÷ a rule-free fit | worst miss of a target |")
	fmt.Println("| --- | --- | --- | --- | --- |")
	for _, study := range []struct {
		name, about, rules string
		docs               *corpus.Corpus
		topics             int
	}{
		{"comp.*", "seed 0.7, must-link 0.55, cannot-link 1, docseed 0.5", mixedRules, comp, 20},
		{"OHSUMED", "8 seeds, 3 must-links, 3 cannot-links", blocks[0] + "\n" + blocks[1], pubmed, 50},
		{"OHSUMED", "those, 3 inclusions and 3 exclusions", pubmedRules, pubmed, 50},
	} {
		rules, err := fol.Parse(study.name, study.rules)
		if err != nil {
			return err
		}
		b := &bench{train: study.docs}
		var free, ruled, miss float64
		for seed := range s.seeds {
			cfg := lda.Config{Topics: study.topics, Threads: 1, Seed: uint64(seed + 1)}
			_, without, err := b.fit(ctx, nil, cfg)
			if err != nil {
				return err
			}
			model, with, err := b.fit(ctx, rules, cfg)
			if err != nil {
				return err
			}
			for _, r := range model.Rules() {
				miss = max(miss, r.Low-r.After, r.After-r.High)
			}
			free, ruled = free+without, ruled+with
		}
		fmt.Printf("| %s, K=%d | %s | %.2f | %.1f | %.2g |\n", study.name, study.topics, study.about, ruled/float64(s.seeds), ruled/free, miss)
	}
	return nil
}
