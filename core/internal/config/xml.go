package config

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"rowmill/core/internal/table"
)

// element is an XML element. Names have no namespace.
type element struct {
	place
	name     string
	attrs    []xml.Attr
	text     []byte
	children []*element
}

func (e *element) attr(name string) (string, bool) {
	for _, attr := range e.attrs {
		if attr.Name.Local == name && attr.Name.Space == "" {
			return attr.Value, true
		}
	}
	return "", false
}

// all returns the elements of a name, at any depth.
func (e *element) all(name string, found []*element) []*element {
	for _, child := range e.children {
		if child.name == name {
			found = append(found, child)
		}
		found = child.all(name, found)
	}
	return found
}

// readXML returns a nameless root around the text's elements, which may be
// several. No entity is defined or fetched.
func readXML(s source) (*element, error) {
	decoder := xml.NewDecoder(strings.NewReader(s.text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open := []*element{{place: s.line(0)}}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return open[0], nil
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			line, err = syntax.Line, errors.New(syntax.Msg)
		}
		if err != nil {
			return nil, s.line(line).Errorf("not valid XML: %v", err)
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > table.MaxNesting {
				return nil, s.line(line).Locate(table.Errorf(table.Limit, "elements are nested more than %d deep", table.MaxNesting))
			}
			child := &element{place: s.line(line), name: token.Name.Local, attrs: token.Attr}
			parent.children, open = append(parent.children, child), append(open, child)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			parent.text = append(parent.text, token...)
		}
	}
}
