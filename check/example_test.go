package check_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regbayes/regbayes/check"
	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
)

func Example() {
	docs, err := corpus.New([]string{"The bin is full.", "A pothole swallowed my bin."}, nil, corpus.Options{})
	if err != nil {
		log.Fatal(err)
	}
	rules, err := fol.Parse("city.rules", `
		topics roads, waste
		rule holes: seed(roads, {"pothole", "bin"})
		rule bins:  seed(waste, "bin")`)
	if err != nil {
		log.Fatal(err)
	}
	report, err := check.Rules(context.Background(), rules, check.Data{Docs: docs}, check.Config{})
	if err != nil {
		log.Fatal(err)
	}
	bins := report.Rules[1]
	fmt.Println(bins.Formula)
	fmt.Println(bins.Groundings, bins.Examples[0].Text)
	fmt.Println(report.Conflicts[0].Rules)
	// Output:
	// forall i: word(i) in "bin" -> topic(i) = waste
	// 2 The [bin] is full .
	// [holes bins]
}
