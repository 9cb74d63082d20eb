package table

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// A workbook is an xlsx file's sheets, and what their cells refer to.
//
// Workbooks are read and written as XML, without excelize: its row iterator hides the cells' types and
// ends at damage without an error, and its writer replaces control characters.
type workbook struct {
	size     int64                // of the file
	parts    map[string]*zip.File // by lower-cased name
	sheets   []sheet
	strings  []string
	formats  []numberFormat // by style
	from1904 bool
}

type sheet struct {
	Name     string `xml:"name,attr"`
	State    string `xml:"state,attr"`
	Relation string `xml:"id,attr"`
	part     string
}

const (
	workbookPart  = "xl/workbook.xml"
	relationsPart = "xl/_rels/workbook.xml.rels"
)

func openWorkbook(s *Source) (*workbook, error) {
	content, err := s.atRandom()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(content, content.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is extracted
		return nil, damagedWorkbook(s.Name, err)
	}
	b, unpacked := &workbook{size: content.Size(), parts: map[string]*zip.File{}}, int64(0)
	for _, part := range archive.File {
		b.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
		unpacked += int64(min(part.UncompressedSize64, maxBytes+1)) // zip holds a part to its stated size
	}
	if err := checkUnpacked(s.Name, b.size, unpacked, unpacked); err != nil {
		return nil, err
	}
	if b.parts[workbookPart] == nil {
		return nil, fmt.Errorf("%s: is a zip archive, but no .xlsx workbook; unpack it, or save it as .xlsx", s.Name)
	}
	if err := b.load(); err != nil {
		return nil, damagedWorkbook(s.Name, err)
	}
	return b, nil
}

func damagedWorkbook(name string, err error) error {
	return fmt.Errorf("%s: the workbook is damaged or cut short (%w); save it again", name, err)
}

func (b *workbook) load() error {
	type relation struct {
		ID     string `xml:"Id,attr"`
		Type   string `xml:",attr"`
		Target string `xml:",attr"`
	}
	type properties struct {
		From1904 bool `xml:"date1904,attr"`
	}
	parts := map[string]string{} // by relation, and by the last word of its type
	err := cmp.Or(
		each(b, relationsPart, "Relationship", func(r relation) {
			part, absolute := strings.CutPrefix(r.Target, "/")
			if !absolute {
				part = path.Join("xl", part)
			}
			parts[r.ID], parts[path.Base(r.Type)] = part, part
		}),
		each(b, workbookPart, "sheet", func(s sheet) {
			s.part = parts[s.Relation]
			b.sheets = append(b.sheets, s)
		}),
		each(b, workbookPart, "workbookPr", func(p properties) { b.from1904 = b.from1904 || p.From1904 }),
	)
	if part, ok := parts["sharedStrings"]; ok && err == nil {
		err = each(b, part, "si", func(text richText) { b.strings = append(b.strings, text.String()) })
	}
	if part, ok := parts["styles"]; ok && err == nil {
		err = each(b, part, "styleSheet", func(s styleSheet) { b.formats = s.formats() })
	}
	return err
}

// each visits a part's elements of one name.
func each[T any](b *workbook, part, name string, visit func(T)) error {
	return b.scan(part, func(d *xml.Decoder, start *xml.StartElement) error {
		if start.Name.Local != name {
			return nil
		}
		var element T
		err := d.DecodeElement(&element, start)
		visit(element)
		return err
	})
}

// scan calls visit at the start of each element of a part.
func (b *workbook) scan(part string, visit func(*xml.Decoder, *xml.StartElement) error) error {
	file := b.parts[strings.ToLower(part)]
	if file == nil {
		return fmt.Errorf("it lacks the part %q", part)
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close() //nolint:errcheck // only read
	for d := xml.NewDecoder(content); err == nil; {
		var token xml.Token
		token, err = d.Token()
		if start, ok := token.(xml.StartElement); ok {
			err = visit(d, &start)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// richText is a string, whole or in runs of several fonts. Its phonetic guides are no part of it.
type richText struct {
	Whole string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (t richText) String() string { return unescape(t.Whole + strings.Join(t.Runs, "")) }
