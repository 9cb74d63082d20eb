package corpus

import "strings"

// findAddress returns the bounds of the first URL or e-mail address in a chunk, or an empty range.
// It grows a match outwards from "://", "www." or "@", which is far quicker than a regular expression.
func findAddress(chunk string) (start, end int) {
	for i := range len(chunk) {
		switch chunk[i] {
		case ':':
			if start = growLeft(chunk, i, isASCIILetter); start < i && strings.HasPrefix(chunk[i:], "://") {
				return start, endOfURL(chunk, i+len("://"))
			}
		case '.':
			if start = growLeft(chunk, i, isASCIILetter); strings.EqualFold(chunk[start:i], "www") && growRight(chunk, i+1, isASCIILetter) > i+1 {
				return start, endOfURL(chunk, i+1)
			}
		case '@':
			user := strings.TrimLeft(chunk[growLeft(chunk, i, isUserByte):i], ".-")
			host := strings.TrimRight(chunk[i+1:growRight(chunk, i+1, isHostByte)], ".-")
			if user != "" && strings.Index(host, ".") > 0 && isASCIILetter(host[len(host)-1]) {
				return i - len(user), i + 1 + len(host)
			}
		}
	}
	return 0, 0
}

func isAddress(token string) bool {
	start, end := findAddress(token)
	return start < end
}

// endOfURL leaves out the punctuation of the sentence around it.
func endOfURL(chunk string, from int) int {
	end := growRight(chunk, from, func(b byte) bool { return b != '<' && b != '>' && b != '"' })
	return from + len(strings.TrimRight(chunk[from:end], `.,;:!?')]}’”»。`))
}

func isHostByte(b byte) bool { return isASCIILetter(b) || b-'0' < 10 || b == '.' || b == '-' }
func isUserByte(b byte) bool { return isHostByte(b) || b == '_' || b == '+' || b == '%' }

func growLeft(s string, i int, fits func(byte) bool) int {
	for i > 0 && fits(s[i-1]) {
		i--
	}
	return i
}

func growRight(s string, i int, fits func(byte) bool) int {
	for i < len(s) && fits(s[i]) {
		i++
	}
	return i
}
