package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// parseJSON reads one object a line, or one array of objects. Keys become columns.
func parseJSON(path, text string, _ Options) (*Table, error) {
	rows := objectRows{Table: &Table{Path: path}, byKey: map[string]int{}, byName: map[string]int{}}
	read := rows.addLines
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		read = rows.addArray
	}
	if err := read(text); err != nil {
		return nil, err
	}
	for column := range rows.Cells {
		rows.pad(column)
	}
	return rows.Table, nil
}

// objectRows gathers objects into a Table. A column stays short until it is next written to.
type objectRows struct {
	*Table
	byKey  map[string]int // columns by the key as written
	byName map[string]int // and by its nameKey
	fields []field        // of the object being added
}

type field struct{ key, cell string }

func (r *objectRows) addLines(text string) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if isBlank(line) {
			continue
		}
		if !gjson.Valid(line) {
			return r.syntaxError(trimLineEnd(line), number)
		}
		if err := r.add(gjson.Parse(line), number); err != nil {
			return err
		}
	}
	return nil
}

func (r *objectRows) addArray(text string) (err error) {
	if !gjson.Valid(text) {
		return r.syntaxError(text, 1)
	}
	line, counted := 1, 0
	gjson.Parse(text).ForEach(func(_, object gjson.Result) bool {
		line += strings.Count(text[counted:object.Index], "\n")
		counted = object.Index
		err = r.add(object, line)
		return err == nil
	})
	return err
}

// syntaxError asks encoding/json what is wrong with text, since gjson does not say.
func (r *objectRows) syntaxError(text string, line int) error {
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line += strings.Count(text[:max(syntax.Offset-1, 0)], "\n")
	}
	return fmt.Errorf("%s:%d: is not valid JSON (%w); %s", r.Path, line, err, jsonLayout)
}

const jsonLayout = "the file must hold one object a line, or one array of objects"

func (r *objectRows) add(object gjson.Result, line int) error {
	if !object.IsObject() {
		return fmt.Errorf("%s:%d: %.20q is not a JSON object; %s", r.Path, line, trimLineEnd(object.Raw), jsonLayout)
	}
	r.fields = r.fields[:0]
	empty := true
	object.ForEach(func(key, value gjson.Result) bool {
		cell := jsonCell(value)
		r.fields = append(r.fields, field{key.Str, cell})
		empty = empty && isBlank(cell)
		return true
	})
	if empty && len(r.fields) != 1 { // {"text": ""} is an empty document
		return nil
	}
	for _, f := range r.fields {
		column := r.column(f.key)
		if r.isSet(column) {
			return fmt.Errorf("%s:%d: the key %q occurs twice; keep one", r.Path, line, f.key)
		}
		if err := checkShape(r.Path, r.Len()+1, len(r.Columns)); err != nil {
			return err
		}
		r.pad(column)
		r.Cells[column] = append(r.Cells[column], f.cell)
	}
	r.lines = append(r.lines, line)
	return nil
}

// column finds or adds a key's column. "Text" and "text" share one, unless they meet in an object.
func (r *objectRows) column(key string) int {
	if column, ok := r.byKey[key]; ok {
		return column
	}
	column, ok := r.byName[nameKey(key)]
	if !ok || r.isSet(column) && r.Columns[column] != tidyName(key) {
		column = len(r.Columns)
		r.Columns = append(r.Columns, tidyName(key))
		r.Cells = append(r.Cells, nil)
		r.byName[nameKey(key)] = column
	}
	r.byKey[key] = column
	return column
}

func (r *objectRows) isSet(column int) bool { return len(r.Cells[column]) > r.Len() }

// pad gives a column an empty cell for each finished row that lacked its key.
func (r *objectRows) pad(column int) {
	r.Cells[column] = append(r.Cells[column], make([]string, r.Len()-len(r.Cells[column]))...)
}

// jsonCell keeps numbers as written, so that long identifiers lose no digits.
func jsonCell(value gjson.Result) string {
	switch value.Type {
	case gjson.Null:
		return ""
	case gjson.String:
		return value.Str
	case gjson.JSON:
		return value.Get("@ugly").Raw
	default:
		return value.Raw
	}
}
