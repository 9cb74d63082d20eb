package tagging

import (
	"maps"
	"slices"
	"strings"
)

// Parse takes apart a model's distinct tags. Those without a prefix lie outside all spans, and so do
// all if they are plain tags, among which I or S-BAR may occur.
func Parse(names []string) []Tag {
	tags := make([]Tag, len(names))
	if scheme := judgeNames(names); scheme.Name != Plain {
		for k, name := range names {
			tags[k], _ = scheme.parse(name)
		}
	}
	return tags
}

// judgeNames tells from distinct tags whether they have prefixes, and if so returns IOB2 with their separator.
func judgeNames(names []string) Scheme {
	var typed, bare, others int
	var scheme Scheme
	paired, seen := false, map[string]Role{}
	for _, name := range names {
		switch tag, separator, ok := cutPrefix(name); {
		case isOutside(name):
		case !ok:
			others++
		case separator == "":
			bare++
		default:
			paired = paired || seen[tag.Type] != Outside && seen[tag.Type] != tag.Role
			typed, seen[tag.Type], scheme = typed+1, tag.Role, Scheme{Name: IOB2, Separator: separator}
		}
	}
	has := func(letter string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, letter) })
	}
	switch {
	case paired || typed > 0 && typed >= bare+others:
		return scheme
	case typed+others == 0 && (has("B") && has("I") || bare > 0 && has("O")), typed+others == 1 && has("B") && has("I") && has("O"):
		return Scheme{Name: IOB2}
	}
	return Scheme{Name: Plain}
}

// Detect returns the scheme that the sentences break least. It passes over malformed tags, which
// [Scheme.Convert] reports.
func Detect(sentences [][]string) Scheme {
	counts, tokens := map[string]int{}, 0
	for _, names := range sentences {
		for _, name := range names {
			counts[name]++
		}
		tokens += len(names)
	}
	scheme := judgeNames(slices.Sorted(maps.Keys(counts)))
	if scheme.Name == Plain && 2*(counts["O"]+counts["o"]) <= tokens { // or O would be no part of speech
		return scheme
	}
	scheme.LowerOutside = counts["o"] > counts["O"]
	if scheme.Name == Plain {
		scheme.Name = Types
		return scheme
	}

	var lower, upper int
	letters := map[string]int{}
	for name, n := range counts {
		if tag, _ := scheme.parse(name); tag.Role == Outside {
			continue
		}
		if letters[strings.ToUpper(name[:1])] += n; name[0] >= 'a' {
			lower += n
		} else {
			upper += n
		}
	}
	scheme.LowerPrefix = lower > upper
	tags := make([][]Tag, len(sentences))
	for i, names := range sentences {
		tags[i], _ = scheme.parseAll(names)
	}
	scheme.Name = BestFit(tags, IO, IOB2, IOB1, BIOES)
	if scheme.Name == BIOES && letters["L"]+letters["U"] > letters["E"]+letters["S"] {
		scheme.Name = BILOU
	}
	return scheme
}

// BestFit returns the name of the scheme that the fewest tags break, and the earliest in a tie.
func BestFit(sentences [][]Tag, schemes ...string) string {
	broken := Broken(sentences, schemes...)
	return schemes[slices.Index(broken, slices.Min(broken))]
}

// Broken counts the tags that break each scheme.
func Broken(sentences [][]Tag, schemes ...string) []int {
	broken := make([]int, len(schemes))
	for _, tags := range sentences {
		spans := slices.Collect(Spans(tags))
		for i, name := range schemes {
			broken[i] += Scheme{Name: name}.broken(tags, spans)
		}
	}
	return broken
}
