package fol

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A source is a named text that positions point into.
type source struct {
	name, text string
}

// A place is a range of bytes in a rule file, or a line of a table, which has no text to show.
type place struct {
	source     *source
	start, end int
	tableLine  int
}

func (p place) through(last place) place {
	if last.source == p.source {
		p.end = max(p.end, last.end)
	}
	return p
}

// An Error is a fault in a rule, with where it stands.
type Error struct {
	File         string
	Line, Column int // from 1, in characters; 0 if not known
	Message      string
	Excerpt      string // the line and a caret under the fault, if there is one to show
}

func (e *Error) Error() string {
	if e.Excerpt == "" {
		return e.headline()
	}
	return e.headline() + "\n" + e.Excerpt
}

func (e *Error) headline() string {
	switch {
	case e.Line == 0:
		return fmt.Sprintf("%s: %s", e.File, e.Message)
	case e.Column == 0:
		return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

func (p place) errorf(format string, args ...any) *Error {
	e := &Error{File: p.source.name, Line: p.tableLine, Message: fmt.Sprintf(format, args...)}
	text := p.source.text
	if text == "" {
		return e
	}
	before := text[strings.LastIndexByte(text[:p.start], '\n')+1 : p.start]
	rest, _, _ := strings.Cut(text[p.start:], "\n")
	e.Line = 1 + strings.Count(text[:p.start], "\n")
	e.Column = 1 + utf8.RuneCountInString(before)
	e.Excerpt = excerpt([]rune(before), []rune(rest), utf8.RuneCountInString(text[p.start:p.end]))
	return e
}

// excerpt shows a line, cut to fit a terminal, with carets under the first n characters of rest.
func excerpt(before, rest []rune, n int) string {
	const context = 60
	if len(before) > context {
		before = append([]rune{'…'}, before[len(before)-context:]...)
	}
	if len(rest) > context {
		rest = append(rest[:context], '…')
	}
	line := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, string(before)+string(rest))
	carets := strings.Repeat("^", max(1, min(n, len(rest))))
	return "  " + strings.TrimRight(line, " ") + "\n  " + strings.Repeat(" ", len(before)) + carets
}

// fail abandons the present declaration; attempt turns that into an error.
func (p place) fail(format string, args ...any) {
	panic(p.errorf(format, args...))
}

// faults gathers one error for each declaration that fails, so that a file is mended in one go.
type faults []error

// mostFaults ends the list where the file is plainly not a rule file.
const mostFaults = 20

func (f *faults) attempt(work func()) (ok bool) {
	if len(*f) >= mostFaults {
		return false
	}
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *Error:
			if n := len(*f); n == 0 || (*f)[n-1].Error() != fault.Error() {
				*f = append(*f, fault)
			}
		default:
			panic(fault)
		}
	}()
	work()
	return true
}
