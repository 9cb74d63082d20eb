package corpus

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"
)

// splitFields appends the tokens of any text.
func (a *analyzer) splitFields(tokens []string, text string) []string {
	for chunk := range strings.FieldsSeq(text) {
		tokens = a.split(tokens, chunk)
	}
	return tokens
}

// split appends the tokens of a chunk, a run of text without white space.
func (a *analyzer) split(tokens []string, chunk string) []string {
	if !a.Tokenized && !a.precut && isCannot(chunk) {
		return splitClitics(tokens, chunk)
	}
	if a.Tokenized || a.precut || isPlainWord(chunk) || bracketOf(chunk) != "" || isElision(chunk) || isEncoded(chunk) {
		return append(tokens, chunk)
	}
	for {
		start, end := findAddress(chunk)
		if start == end {
			return splitWords(tokens, chunk)
		}
		tokens = append(splitWords(tokens, chunk[:start]), chunk[start:end])
		chunk = chunk[end:]
	}
}

var treebankBrackets = map[string]string{"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}

// bracketOf returns the bracket that the Penn Treebank writes as a token such as -LRB-, or "".
func bracketOf(token string) string {
	if !strings.HasPrefix(token, "-") {
		return ""
	}
	return treebankBrackets[strings.ToLower(token)]
}

func isPlainWord(s string) bool {
	for i := range len(s) {
		if !isASCIILetter(s[i]) {
			return false
		}
	}
	return true
}

const leastEncodedBytes = 40

// isEncoded reports whether a chunk is a line of an attachment or a drawing rather than words: long,
// ASCII, without a small letter, and with symbols that a list or a path would not have. Split up,
// one uuencoded picture yields enough "words" to fill several topics.
func isEncoded(chunk string) bool {
	return len(chunk) >= leastEncodedBytes && strings.ContainsAny(chunk, "!#$%&*<=>?@[]^`") &&
		!strings.ContainsFunc(chunk, func(r rune) bool { return r > unicode.MaxASCII || unicode.IsLower(r) })
}

func isASCIILetter(b byte) bool { return (b|0x20)-'a' < 26 }

// splitWords appends the words of Unicode's UAX #29, amended where a reader would disagree.
func splitWords(tokens []string, text string) []string {
	segments := words.FromString(text)
	taken := 0 // the end of the last token, which may reach past its segment
	for segments.Next() {
		start, end := max(segments.Start(), taken), segments.End()
		if start >= end {
			continue
		}
		if n := leadingClitic(text[start:]); n > 0 {
			end = start + n
		} else if strings.HasPrefix(text[end:], ".") && isDottedAbbreviation(text[start:end]) {
			end++
		}
		end += sharpness(text[start:end], text[end:])
		tokens = splitGlued(tokens, text[start:end])
		taken = end
	}
	return tokens
}

// sharpness returns how much of what follows a word belongs to it, as in "C++" and "F#".
func sharpness(word, rest string) int {
	for _, suffix := range []string{"++", "#"} {
		if after, ok := strings.CutPrefix(rest, suffix); ok && len(word) == 1 && isPlainWord(word) && (after == "" || strings.ContainsAny(after[:1], ".,;:!?)/")) {
			return len(suffix)
		}
	}
	return 0
}

// isDottedAbbreviation reports whether word is like "U.S" or "Ph.D".
func isDottedAbbreviation(word string) bool {
	parts, letters := 0, 0
	for part := range strings.SplitSeq(word, ".") {
		n := utf8.RuneCountInString(part)
		if n == 0 || n > 2 || strings.TrimFunc(part, unicode.IsLetter) != "" {
			return false
		}
		parts, letters = parts+1, letters+n
	}
	return parts > 1 && letters <= parts+1 && !strings.HasSuffix(word, ".I")
}

// splitGlued parts words that UAX #29 joins: "room.The", "Note:see" and "_very_".
func splitGlued(tokens []string, segment string) []string {
	if len(segment) == 1 && segment[0]-'!' <= '~'-'!' {
		return append(tokens, segment)
	}
	if word := strings.Trim(segment, "_"); word != "" && word != segment {
		before, after, _ := strings.Cut(segment, word)
		return appendVisible(splitGlued(appendVisible(tokens, before), word), after)
	}
	start := 0
	for i := range len(segment) {
		if segment[i] == ':' || segment[i] == '.' && endsSentence(segment[start:i], segment[i+1:]) {
			tokens = append(splitClitics(tokens, segment[start:i]), segment[i:i+1])
			start = i + 1
		}
	}
	return splitClitics(tokens, segment[start:])
}

// endsSentence reports whether the dot between two parts of a word is a full stop that lacks its
// space, as in "room.The" and "it.I", but not "U.S", "Ph.D", "ASP.NET" or "notes.txt".
func endsSentence(before, after string) bool {
	first, size := utf8.DecodeRuneInString(after)
	if !unicode.IsUpper(first) {
		return false
	}
	before = before[strings.LastIndexByte(before, '.')+1:]
	last, _ := utf8.DecodeLastRuneInString(before)
	second, _ := utf8.DecodeRuneInString(after[size:])
	length := utf8.RuneCountInString(before)
	if unicode.IsLower(second) {
		return length > 1
	}
	return unicode.IsLower(last) && (length > 2 || first == 'I')
}

// appendVisible leaves out a token that is empty or all control and formatting characters.
func appendVisible(tokens []string, token string) []string {
	if !strings.ContainsFunc(token, unicode.IsGraphic) {
		return tokens
	}
	return append(tokens, token)
}
