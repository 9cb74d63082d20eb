package slda_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/models/lda"
	"github.com/regbayes/regbayes/models/slda"
)

func Example() {
	ctx := context.Background()
	docs, err := corpus.Read("../../examples/hotel/reviews.csv", corpus.Options{})
	if err != nil {
		log.Fatal(err)
	}
	rules := fol.Seeds(fol.Seed{Topic: "dirt", Word: "filthy"}, fol.Seed{Topic: "dirt", Word: "mould"})
	model, err := slda.Fit(ctx, docs, rules, slda.Config{Config: lda.Config{Topics: 8}, Column: "rating"})
	if err != nil {
		log.Fatal(err)
	}
	fresh, err := corpus.New([]string{"Mould and stains in a dirty bathroom."}, nil, model.Topics().ReadOptions())
	if err != nil {
		log.Fatal(err)
	}
	p, err := model.Predict(ctx, fresh, lda.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f star, because of %s\n", p.Number(0), model.Topics().Names()[p.Contributions(0)[0].Topic])
	// Output: 1 star, because of dirt
}
