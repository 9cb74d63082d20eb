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
	features, err := program.Ground(nil)
	if err != nil {
		log.Fatal(err)
	}
	scores := features[0].Unary
	for _, s := range scores.Sites {
		fmt.Println("token", s.Site, program.Topics(), scores.Tables[s.Table])
	}
	// Output: token 4 [praise blame] [-1 0]
}
