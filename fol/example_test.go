package fol_test

import (
	"fmt"
	"log"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
)

func Example() {
	docs, err := corpus.New([]string{"The room was not clean.", "A clean room."}, nil, corpus.Options{})
	if err != nil {
		log.Fatal(err)
	}
	rules, err := fol.Parse("hotel.rules", `
		topics praise, blame
		rule negated: forall i: word(i) = "clean" and follows(i, "not") -> topic(i) = blame`)
	if err != nil {
		log.Fatal(err)
	}
	program, err := fol.Bind(rules, docs, fol.Domain{Topics: 2})
	if err != nil {
		log.Fatal(err)
	}
	features, err := program.Ground(docs.IsContent)
	if err != nil {
		log.Fatal(err)
	}
	for _, g := range features[0].Groundings {
		fmt.Println("token", g.Site, program.Outcomes(), features[0].Truths[g.Truth])
	}
	// Output: token 4 [praise blame] [0 1]
}
