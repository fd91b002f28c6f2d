package config

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"

	"rowmill/core/recipe"
)

var (
	feedProperties = []string{"type", "quoteChar", "delimiter", "prefixesToSkip", "linesToSkip", "encoding", "header", "lineEnd", "inputs", "outputs"}
	feedFlags      = map[string]string{"quoteChar": "quote", "delimiter": "delimiter", "linesToSkip": "skip-lines", "header": "header", "lineEnd": "line-end"}
	lineEndNames   = map[string]string{"\n": "lf", `\n`: "lf", "\r\n": "crlf", `\r\n`: "crlf", "CR_LF": "crlf", "\r": "cr", `\r`: "cr"}
	// wrapping is a line break inside a value's quotes, as text copied from a manual has.
	wrapping = pattern(`^[\r\n]\s*|[\r\n]\s*$`)
)

func (t *translation) flatFileFeed(s source) (recipe.Recipe, error) {
	out := recipe.Recipe{Input: recipe.Input{
		Format: "delimited", Delimiter: new(","), Quote: new(`"`), SkipLines: new(0), LineEnd: "any", FallbackEncoding: "UTF-8",
	}}
	root, err := readXML(s)
	if err != nil {
		return out, err
	}
	bean, err := t.feedBean(root)
	if err != nil {
		return out, err
	}
	if _, inherits := bean.attr("parent"); inherits {
		return out, fault(bean.place, "copy the parent's properties into this bean", "a bean with a parent is not supported")
	}
	for _, property := range properties(bean) {
		if err := t.feedProperty(&out, property); err != nil {
			return out, err
		}
	}
	if out.Input.Header == nil && out.Input.Names != nil {
		out.Input.Header = new(false)
	}
	return out, nil
}

// feedBean returns the bean of that class, or else the root if it holds bare properties.
func (t *translation) feedBean(root *element) (*element, error) {
	var beans []*element
	var names []string
	all := root.all("bean", nil)
	for _, bean := range all {
		class, _ := bean.attr("class")
		class = strings.TrimSpace(class)
		if strings.HasSuffix(class, "FlatFileFeedConfig") || class == "" && len(root.children) == 1 && bean == root.children[0] {
			id, _ := bean.attr("id")
			name, _ := bean.attr("name")
			beans, names = append(beans, bean), append(names, cmp.Or(id, name, strconv.Itoa(len(beans)+1)))
		}
	}
	switch {
	case len(beans) == 1:
		return beans[0], nil
	case len(beans) > 1:
		i, err := choose("FlatFileFeedConfig bean", t.Converter, names)
		return beans[i], err
	case len(properties(root)) > 0:
		return root, nil
	}
	return nil, root.Errorf("this XML has no bean whose class is FlatFileFeedConfig")
}

// properties returns a bean's <property> elements, and makes one of each p:name attribute.
func properties(bean *element) (all []*element) {
	for _, attr := range bean.attrs {
		if attr.Name.Space == "p" || strings.HasSuffix(attr.Name.Space, "/schema/p") {
			all = append(all, &element{place: bean.place, attrs: []xml.Attr{
				{Name: xml.Name{Local: "name"}, Value: attr.Name.Local}, {Name: xml.Name{Local: "value"}, Value: attr.Value},
			}})
		}
	}
	for _, child := range bean.children {
		if child.name == "property" {
			all = append(all, child)
		}
	}
	return all
}

func (t *translation) feedProperty(out *recipe.Recipe, property *element) (err error) {
	name, _ := property.attr("name")
	name = strings.TrimSpace(name)
	switch name {
	case "prefixesToSkip":
		out.Input.CommentPrefixes, err = t.feedList(property)
		out.Input.CommentPrefixes = slices.DeleteFunc(out.Input.CommentPrefixes, func(prefix string) bool { return prefix == "" })
		return err
	case "inputs":
		out.Input.Names, err = t.feedList(property)
		return err
	case "outputs":
		out.Select, err = t.feedList(property)
		return err
	}
	if !slices.Contains(feedProperties, name) {
		return unknown(property.place, "property", name, feedProperties)
	}
	raw, err := propertyValue(property)
	if err != nil {
		return err
	}
	value := unwrap(raw)
	switch {
	case name == "type" && !strings.EqualFold(value, "DELIMITED"):
		return fault(property.place, "only DELIMITED is", "the type %q is not supported", value)
	case name == "type":
		return nil
	case name == "encoding":
		out.Input.FallbackEncoding = value
		return checkEncoding(property.place, value)
	case name == "lineEnd":
		value = cmp.Or(lineEndNames[raw], lineEndNames[value], value)
	case value == "" && name != "quoteChar":
		return property.Errorf("%s has no value", name)
	}
	return set(out, property.place, name, feedFlags[name], value)
}

// unwrap trims a value, but keeps one that is only a space or a tab.
func unwrap(value string) string {
	value = wrapping().ReplaceAllString(value, "")
	return cmp.Or(strings.TrimSpace(value), value)
}

// propertyValue returns the value attribute, or the text of a <value> inside.
func propertyValue(property *element) (string, error) {
	value, ok := property.attr("value")
	if property.name == "value" {
		value, ok = string(property.text), true
	}
	if !ok && len(property.children) == 1 && property.children[0].name == "value" {
		return propertyValue(property.children[0])
	}
	if !ok {
		return "", fault(property.place, "references to other beans are not followed, so write it in place", "this %s has no value", property.name)
	}
	if strings.HasSuffix(unwrap(value), "}") && (strings.Contains(value, "${") || strings.Contains(value, "#{")) {
		return "", fault(property.place, "write the value itself", "Spring placeholders such as %s are not supported", unwrap(value))
	}
	return value, nil
}

// feedList reads a <list> of values or of named beans, or one value with commas.
// An empty list says nothing, and is nil.
func (t *translation) feedList(property *element) (items []string, err error) {
	if len(property.children) != 1 || !slices.Contains([]string{"list", "set", "array"}, property.children[0].name) {
		value, err := propertyValue(property)
		value = unwrap(value)
		if err != nil || value == "" {
			return nil, err
		}
		if value == "," {
			return []string{value}, nil
		}
		for item := range strings.SplitSeq(value, ",") {
			items = append(items, strings.TrimSpace(item))
		}
		return items, nil
	}
	for _, item := range property.children[0].children {
		if item.name == "bean" {
			item = t.fieldName(item)
			if item.name == "bean" {
				return nil, fault(item.place, `give it a property "name"`, "this field has no name")
			}
		}
		value, err := propertyValue(item)
		if err != nil {
			return nil, err
		}
		items = append(items, unwrap(value))
	}
	return items, nil
}

// fieldName returns the element that names a field's bean, or else the bean.
func (t *translation) fieldName(bean *element) *element {
	found := bean
	if i := slices.IndexFunc(bean.children, func(e *element) bool { return e.name == "constructor-arg" }); i >= 0 {
		found = bean.children[i]
	}
	for _, property := range properties(bean) {
		if name, _ := property.attr("name"); name == "name" || name == "fieldName" {
			found = property
		} else {
			t.state(property.place, "", "a field's property %q is ignored", name)
		}
	}
	return found
}
