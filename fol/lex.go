package fol

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

type tokenKind int

const (
	endToken tokenKind = iota
	nameToken
	numberToken
	stringToken
	symbolToken // punctuation and reserved words
	badToken    // text holds the complaint
)

type token struct {
	kind tokenKind
	text string
	at   place
}

// reserved words cannot be names. The words of clauses (share, hard, ...) can: no formula goes on
// with a name, so the two never meet.
var reserved = map[string]bool{
	"topics": true, "let": true, "rule": true, "forall": true, "exists": true,
	"and": true, "or": true, "not": true, "in": true, "matches": true,
}

// spellings maps other ways of writing a symbol to the plain one.
var spellings = map[string]string{
	"∀": "forall", "∃": "exists", "∧": "and", "∨": "or", "¬": "not", "→": "->", "↔": "<->",
	"≠": "!=", "∈": "in", "==": "=", "≤": "<=", "≥": ">=", "−": "-", "–": "-", "…": "..",
}

// strays explains characters that people bring from other languages.
var strays = map[rune]string{
	'\'': "strings take double quotes", '‘': "strings take double quotes",
	'[': `sets take braces, {1, 2}, and an indexed name takes quotes: draw."theta[1]"`, '&': `write "and"`, '|': `write "or"`, '!': `write "not"`,
	'%': "write a share as a fraction: 0.9", ';': "declarations need nothing between them",
}

var (
	blankPattern  = regexp.MustCompile(`^(?:[\s\p{Z}\p{Cf}]|#[^\n]*)*`)
	namePattern   = regexp.MustCompile(`^[\pL_][\pL\pM\pN_]*`)
	numberPattern = regexp.MustCompile(`^(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?`)
	stringPattern = regexp.MustCompile(`^(?:"((?:\\"|\\[^"\n]|[^"\\\n])*)"|[“”„]([^“”"\n]*)[“”"])`)
	symbolPattern = regexp.MustCompile(`^(?:<->|->|\.\.|[=!<>]=|[-+*/=<>(){},:.±∀∃∧∨¬→↔≠∈≤≥−–…])`)
)

// lexAt reads the first token at or after offset.
func lexAt(src *source, offset int) token {
	start := offset + len(blankPattern.FindString(src.text[offset:]))
	rest := src.text[start:]
	cut := func(kind tokenKind, text string, length int) token {
		return token{kind, text, place{source: src, start: start, end: start + length}}
	}
	if rest == "" {
		return token{kind: endToken, at: place{source: src, start: offset, end: offset}}
	}
	if name := namePattern.FindString(rest); reserved[name] {
		return cut(symbolToken, name, len(name))
	} else if name != "" {
		return cut(nameToken, name, len(name))
	}
	if number := numberPattern.FindString(rest); number != "" {
		return cut(numberToken, number, len(number))
	}
	if m := stringPattern.FindStringSubmatch(rest); m != nil {
		return cut(stringToken, strings.ReplaceAll(m[1], `\"`, `"`)+m[2], len(m[0]))
	}
	if symbol := symbolPattern.FindString(rest); spellings[symbol] != "" {
		return cut(symbolToken, spellings[symbol], len(symbol))
	} else if symbol != "" {
		return cut(symbolToken, symbol, len(symbol))
	}
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case strings.ContainsRune(`"“”„`, r):
		line, _, _ := strings.Cut(rest, "\n")
		return cut(badToken, "this string is not closed; end it with a double quote on the same line", len(line))
	case strays[r] != "":
		return cut(badToken, "unexpected "+string(r)+"; "+strays[r], size)
	}
	return cut(badToken, "unexpected character; put words and values in double quotes", size)
}
