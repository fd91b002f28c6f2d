package recipe

import (
	"strings"

	"rowmill/core/internal/table"
)

// SchemaSpec is a schema in GeoMesa's notation:
//
//	name:Type[:option=value]...,*geom:Point:srid=4326[;key=value,...]
//
// Beyond GeoMesa's, a name may hold spaces, or anything at all in CSV's quotes,
// and a type may have any text in brackets, as in localDate[dd/MM/yyyy].
type SchemaSpec struct {
	Attributes []Attribute
	Options    map[string]string
}

// Attribute is one column of a SchemaSpec. Its Type is not checked.
type Attribute struct {
	TypedName
	Starred bool        // marked as the default geometry
	Options [][2]string // key and value, in order
	Offset  int         // of the name in the spec, in bytes
}

// TypedNames returns each attribute's name and type.
func (s SchemaSpec) TypedNames() []TypedName {
	columns := make([]TypedName, len(s.Attributes))
	for i, attribute := range s.Attributes {
		columns[i] = attribute.TypedName
	}
	return columns
}

// ParseSchemaSpec reads a spec string. With an error, the last of the
// Attributes is the faulty one, or the one before the faulty option.
func ParseSchemaSpec(text string) (SchemaSpec, error) {
	spec := SchemaSpec{Options: map[string]string{}}
	rest, end := text, byte(',')
	for end == ',' && strings.TrimSpace(rest) != "" {
		rest = strings.TrimLeft(rest, " \t\r\n")
		spec.Attributes = append(spec.Attributes, Attribute{Offset: len(text) - len(rest)})
		attribute := &spec.Attributes[len(spec.Attributes)-1]
		whole, _, _ := cutSpecPart(rest, ",;")
		rest, attribute.Starred = strings.CutPrefix(rest, "*")
		quoted := strings.HasPrefix(rest, `"`)
		attribute.Name, rest, _ = cutName(rest, ":")
		attribute.Type, rest, end = cutSpecPart(rest, ":,;")
		if attribute.Type == "" || !quoted && strings.ContainsAny(attribute.Name, ",\n") {
			return spec, isNot(whole, "NAME:TYPE")
		}
		for end == ':' {
			var part string
			part, rest, end = cutSpecPart(rest, ":,;")
			option, err := readOption(part)
			if err != nil {
				return spec, err
			}
			attribute.Options = append(attribute.Options, option)
		}
		if len(spec.Attributes) > table.MaxColumns {
			return spec, table.Errorf(table.Limit, "a schema has at most %d columns", table.MaxColumns)
		}
	}
	for strings.TrimSpace(rest) != "" {
		var part string
		part, rest, _ = cutSpecPart(rest, ",")
		option, err := readOption(part)
		if err != nil {
			return spec, err
		}
		spec.Options[option[0]] = option[1]
	}
	return spec, nil
}

// cutSpecPart splits text at the first of ends that is outside brackets and
// outside a quoted value. At the end of the text, end is 0.
func cutSpecPart(text, ends string) (part, rest string, end byte) {
	var depth int
	var quote, previous byte
	for i := range len(text) {
		switch c := text[i]; {
		case quote != 0:
			if c == quote && previous != '\\' {
				quote = 0
			}
		case (c == '"' || c == '\'') && previous == '=':
			quote = c
		case c == '[':
			depth++
		case c == ']' && depth > 0:
			depth--
		case depth == 0 && strings.IndexByte(ends, c) >= 0:
			return strings.TrimSpace(text[:i]), text[i+1:], c
		}
		if text[i] != ' ' {
			previous = text[i]
		}
	}
	return strings.TrimSpace(text), "", 0
}

func readOption(part string) ([2]string, error) {
	key, value, ok := cutName(part, "=")
	if !ok {
		return [2]string{}, isNot(part, "OPTION=VALUE")
	}
	value = strings.TrimSpace(value)
	if n := len(value); n >= 2 && value[0] == value[n-1] && (value[0] == '"' || value[0] == '\'') {
		value = value[1 : n-1]
	}
	return [2]string{key, value}, nil
}
