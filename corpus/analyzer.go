package corpus

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/snowballstem"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// An analyzer applies Text settings. It is safe for concurrent use.
type analyzer struct {
	Text
	precut    bool // the tokens came as rows, so a chunk is never split
	tag       language.Tag
	stemmer   func(*snowballstem.Env) bool
	stopWords map[string]bool // by stopKey
}

func newAnalyzer(settings Text) (*analyzer, error) {
	if settings.Tokenized && settings.Stem {
		return nil, errors.New("--tokenized changes no word, so it cannot go with --stem")
	}
	lang, err := findLanguage(settings.Language, settings.Stem)
	if err != nil {
		return nil, err
	}
	settings.Language = lang.code
	a := &analyzer{Text: settings, tag: language.Make(lang.code), stemmer: lang.stemmer, stopWords: map[string]bool{}}
	if settings.Tokenized {
		return a, nil
	}
	list := analysis.NewTokenMap()
	if err := list.LoadBytes(lang.stopWords); err != nil {
		return nil, err
	}
	if lang.code == "en" {
		list.LoadLine(englishFunctionWords)
	}
	for word := range list {
		a.stopWords[a.stopKey(a.fold(word))] = true
	}
	return a, nil
}

// normalize turns a token as written into its word.
func (a *analyzer) normalize(token string) string {
	word := a.fold(token)
	if !a.Stem || a.isStopWord(word) || isAddress(word) || strings.Contains(word, "'") {
		return word
	}
	env := snowballstem.NewEnv(word)
	a.stemmer(env)
	// A content word must not become a stop word, as "willing" would become "will".
	if stem := env.Current(); stem != "" && !a.isStopWord(stem) {
		return stem
	}
	return word
}

// fold lower-cases rather than case-folds, which keeps German ß and Greek final sigma readable.
func (a *analyzer) fold(s string) string {
	if a.Tokenized {
		return s
	}
	if isASCII(s) && a.Language != "tr" { // Turkish lower-cases I to ı
		return strings.ToLower(s)
	}
	s = strings.Map(plainRune, s)
	form := norm.NFC
	if strings.ContainsFunc(s, unicode.IsLetter) { // NFKC undoes ligatures, but would make a word of ™
		form = norm.NFKC
	}
	return cases.Lower(a.tag).String(form.String(s))
}

// plainRune straightens apostrophes and drops invisible marks, except the joiners that are part of
// Persian and Indic spelling.
func plainRune(r rune) rune {
	switch {
	case isApostrophe(r):
		return '\''
	case unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Join_Control, r):
		return -1
	}
	return r
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func (a *analyzer) isStopWord(word string) bool { return a.stopWords[a.stopKey(word)] }

// stopKey spells a word as its stop list does. The Greek list has no accents and no final sigma.
func (a *analyzer) stopKey(word string) string {
	if a.Language != "el" {
		return word
	}
	return bareGreek.Replace(norm.NFD.String(word))
}

var bareGreek = strings.NewReplacer("\u0301", "", "\u0308", "", "ς", "σ")
