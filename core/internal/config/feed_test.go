package config

import (
	"strings"
	"testing"
)

func TestFeedBean(t *testing.T) {
	got, _ := translate(t, Options{}, fixture(t, "feed.xml"))
	checkRecipe(t, got, `{"select":["flow","pump"],"input":{"format":"delimited","fallbackEncoding":"ISO-8859-1","delimiter":"\t","quote":"'",
		"lineEnd":"lf","skipLines":1,"commentPrefixes":["#","//"],"header":false,"names":["pump","note","flow"]}}`)
}

func TestFeedSpellings(t *testing.T) {
	const defaults = `{"input":{"format":"delimited","fallbackEncoding":"UTF-8","skipLines":0,`
	for text, want := range map[string]string{
		"<property name=\"type\" value=\"DELIMITED\n\" />\n\n<property name=\"delimiter\" value=\"COMMA\r\n\" />": `"delimiter":",","quote":"\"","lineEnd":"any"}}`,
		"<property name='delimiter' value=' \n'/><property name='quoteChar' value='&quot;\n'/>":                   `"delimiter":" ","quote":"\"","lineEnd":"any"}}`,
		"<property name='delimiter'><value>\n  |\n</value></property><property name='quoteChar' value=''/>":       `"delimiter":"|","quote":"","lineEnd":"any"}}`,
		`<bean class="FlatFileFeedConfig" p:header="true" p:lineEnd="&#13;&#10;"/>`:                               `"delimiter":",","quote":"\"","lineEnd":"crlf","header":true}}`,
		"<?xml version='1.0' encoding='ISO-8859-1'?><bean class='FlatFileFeedConfig' p:delimiter='\xa7'/>":        `"delimiter":"§","quote":"\"","lineEnd":"any"}}`,
		`<property name="inputs"><list><bean><property name="name" value="a"/></bean></list></property>`:          `"delimiter":",","quote":"\"","lineEnd":"any","header":false,"names":["a"]}}`,
	} {
		checkEqual(t, Recognise("", []byte(text), true), FlatFileFeed)
		got, _ := translate(t, Options{}, texts(text)...)
		checkRecipe(t, got, defaults+want)
	}
}

func TestFeedChoosesAmongBeans(t *testing.T) {
	const two = `<beans><bean id="x" class="FlatFileFeedConfig"/><bean id="y" class="FlatFileFeedConfig" p:delimiter=";"/></beans>`
	faults{{two, "the configuration has 2 FlatFileFeedConfig beans; set converter to one of x, y"}}.check(t)
	got, _ := translate(t, Options{Converter: "y"}, texts(two)...)
	checkEqual(t, *got.Input.Delimiter, ";")
}

func TestFeedFaults(t *testing.T) {
	faults{
		{"\n<property name='delimeter' value=';'/>", `a:2: unknown property "delimeter"; did you mean "delimiter"?`},
		{"<property name='type' value='FIXED'/>", `a:1: the type "FIXED" is not supported; only DELIMITED is`},
		{"<property name='linesToSkip' value='two'/>", `a:1: linesToSkip: "two" is not a whole number`},
		{"<property name='lineEnd' value='CRFL'/>", `a:1: lineEnd: unknown value "CRFL"; did you mean "crlf"?`},
		{"<property name='header' value='${has.header}'/>", "a:1: Spring placeholders such as ${has.header} are not supported; write the value itself"},
		{"<property name='inputs' ref='fields'/>", "a:1: this property has no value; references to other beans are not followed, so write it in place"},
		{"<bean class='FlatFileFeedConfig'>\n</beans>", "a:2: not valid XML: element <bean> closed by </beans>"},
		{"<!DOCTYPE a [<!ENTITY e 'x'>]><property name='type' value='&e;'/>", "a:1: not valid XML: invalid character entity &e;"},
		{"<html/>", "a: this XML has no bean whose class is FlatFileFeedConfig"},
		{strings.Repeat("<bean>", 1000), "a:1: elements are nested more than 256 deep"},
	}.check(t)
}
