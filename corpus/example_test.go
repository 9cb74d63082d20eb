package corpus_test

import (
	"fmt"
	"log"

	"github.com/regbayes/regbayes/corpus"
)

func Example() {
	texts := []string{"The room wasn’t clean.The staff didn't care.", "Clean rooms, friendly staff!"}
	docs, err := corpus.New(texts, nil, corpus.Options{Text: corpus.Text{Stem: true}})
	if err != nil {
		log.Fatal(err)
	}

	var sentence, vocabulary []string
	start, end := docs.Sentence(0)
	for _, word := range docs.Tokens()[start:end] {
		sentence = append(sentence, docs.Words()[word])
	}
	words, _ := docs.Vocabulary(corpus.Filter{})
	for _, word := range words {
		vocabulary = append(vocabulary, docs.Spellings()[word])
	}
	fmt.Println(sentence)
	fmt.Println(vocabulary)
	// Output:
	// [the room was n't clean .]
	// [room clean staff care friendly]
}
