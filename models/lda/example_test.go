package lda_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/models/lda"
)

func Example() {
	docs, err := corpus.Read("../../examples/topics/requests.csv", corpus.Options{})
	if err != nil {
		log.Fatal(err)
	}
	rules, err := fol.Parse("city.rules", `
		topics transit, waste
		rule buses: seed(transit, {"tram", "timetable"})
		rule bins:  seed(waste, {"bin*", "recycling"}) share >= 0.95`)
	if err != nil {
		log.Fatal(err)
	}
	model, err := lda.Fit(context.Background(), docs, rules, lda.Config{Topics: 7})
	if err != nil {
		log.Fatal(err)
	}
	for k, r := range model.Rules() {
		fmt.Println(r.Name, r.Groundings, r.After >= r.Low, model.Names()[k], model.TopWords(k, 1)[0].Word)
	}
	// Output:
	// buses 41 true transit bus
	// bins 71 true waste rubbish
}
