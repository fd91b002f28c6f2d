package config

import (
	"maps"
	"slices"
	"strings"

	"rowmill/core/recipe"
)

// atotiConstants are the parser keys that Atoti's Java constants stand for.
var atotiConstants = map[string]string{
	"BOOLEAN": "boolean", "INT": "int", "INTEGER": "int", "LONG": "long", "FLOAT": "float", "DOUBLE": "double",
	"STRING": "String", "OBJECT": "Object", "CHAR": "char", "BYTE": "byte", "SHORT": "short", "DATE": "Date",
	"INT_ARRAY": "int[]", "LONG_ARRAY": "long[]", "FLOAT_ARRAY": "float[]", "DOUBLE_ARRAY": "double[]",
	"STRING_ARRAY": "String[]", "OBJECT_ARRAY": "Object[]",
	"LOCAL_DATE": "localDate", "LOCAL_DATE_TIME": "localDateTime", "LOCAL_TIME": "localTime", "ZONED_DATE_TIME": "zonedDateTime",
}

var javaName = pattern(`^[\pL_][\pL\d_]*$`)

// atotiSource finds the calls that name a column's parser in pasted Java, and
// passes over the rest.
type atotiSource struct {
	java
	constants map[string]string // the String constants that the text declares
}

func (t *translation) atoti(s source) (recipe.Recipe, error) {
	a := atotiSource{java: java{tokens: javaTokens(s), last: s.line(1)}}
	a.readConstants()
	overrides := map[string]string{}
	var found bool
	for len(a.tokens) > 0 {
		var err error
		switch {
		case a.accept(".", "parserOverride", "("):
			if err = a.pair(overrides); err == nil {
				err = a.expect(")")
			}
		case a.accept(".", "parserOverrides", "("):
			err = a.mapOf(overrides)
		case a.accept("new"):
			class := a.member().text
			for a.at("<") || a.at(">") {
				a.next()
			}
			switch {
			case class == "ParserOverrides" && a.accept("("):
				err = a.mapOf(overrides)
			case strings.EqualFold(class, "CsvColumnParser") && a.accept("("):
				if err = a.pair(t.columnParsers); err == nil && a.at(",") {
					t.state(a.last, "names", "a CsvColumnParser's column is found by its name, not by its index")
				}
			default:
				continue
			}
		default:
			a.next()
			continue
		}
		found = true
		if err != nil {
			return recipe.Recipe{}, err
		}
	}
	if !found {
		return recipe.Recipe{}, s.line(0).Errorf("this Java has no parserOverride, ParserOverrides or CsvColumnParser outside its comments")
	}
	return recipe.Merge(recipe.Recipe{Types: overrides}, recipe.Recipe{Types: t.columnParsers}), nil
}

// readConstants finds each String NAME = "text";
func (a *atotiSource) readConstants() {
	a.constants = map[string]string{}
	for j := a.java; len(j.tokens) > 0; {
		if !j.accept("String") {
			j.next()
			continue
		}
		if name := j.next(); j.accept("=") {
			if value := j.next(); value.literal && j.at(";") {
				a.constants[name.text] = value.text
			}
		}
	}
}

func (a *atotiSource) expect(sign string) error {
	if a.accept(sign) {
		return nil
	}
	return a.unexpected(a.next(), sign)
}

func (a *atotiSource) unexpected(token javaToken, want string) error {
	if token.text == "" && !token.literal {
		return token.Errorf("expected %s, but the text ends", want)
	}
	return fault(token.place, "Java is not run, so write each column and parser key as a string or a constant", "expected %s, but found %q", want, token.text)
}

// mapOf reads Map.of(name, key, ...) or Map.ofEntries(entry(name, key), ...).
func (a *atotiSource) mapOf(types map[string]string) error {
	method := a.member()
	if method.text != "of" && method.text != "ofEntries" && method.text != "singletonMap" {
		return a.unexpected(method, "Map.of")
	}
	err := a.expect("(")
	for first := true; err == nil && !a.accept(")"); first = false {
		if !first {
			err = a.expect(",")
		}
		if err == nil && method.text == "ofEntries" {
			a.member()
			err = a.expect("(")
		}
		if err == nil {
			err = a.pair(types)
		}
		if err == nil && method.text == "ofEntries" {
			err = a.expect(")")
		}
	}
	return err
}

// pair reads a column's name and its parser key. A constant that the text does
// not declare is taken for the name, which matches whatever its case and
// underscores.
func (a *atotiSource) pair(types map[string]string) error {
	name, err := a.text(func(constant javaToken) (string, error) { return constant.text, nil })
	if err == nil {
		err = a.expect(",")
	}
	if err != nil {
		return err
	}
	key, err := a.text(func(constant javaToken) (string, error) {
		if key, ok := atotiConstants[constant.text]; ok {
			return key, nil
		}
		return "", unknown(constant.place, "parser constant", constant.text, slices.Sorted(maps.Keys(atotiConstants)))
	})
	if err != nil {
		return err
	}
	if err := recipe.CheckType(key); err != nil {
		return a.last.Locate(err)
	}
	types[name] = key
	return nil
}

// text reads literals and constants with + between them.
func (a *atotiSource) text(undeclared func(javaToken) (string, error)) (string, error) {
	const most = 1000 // constants could multiply a long text
	var text string
	for more := true; more; more = a.accept("+") {
		token := a.member()
		part, declared := a.constants[token.text]
		switch {
		case token.literal:
			part = token.text
		case !javaName().MatchString(token.text) || a.at("("):
			return "", a.unexpected(token, "a string or a constant")
		case !declared:
			var err error
			if part, err = undeclared(token); err != nil {
				return "", err
			}
		}
		text += part
		if len(text) > most {
			return "", token.Errorf("a name or parser key has at most %d bytes", most)
		}
	}
	return text, nil
}
