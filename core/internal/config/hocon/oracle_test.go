package hocon

import (
	"encoding/json/v2"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"rowmill/core/internal/oracle"
)

// written has a document for each rule of the specification, and its breaches.
var written = []string{
	``, `{}`, `a=1`, `{a:1}`, "a=1\r\nb=2\r\n", "\uFEFFa=1", "a\n=\n1", "a\n{b=1}", `a{b{c=1}}`, `a=1,b=2,`, "a=1\n,b=2",
	"# one\n// two\na=1 # three\nb=x// four", `a="x // y # z"`, `a=x/y`, `a=uuid()`, `a = two  words  `, "a=\u00a0x\u2003y\u00a0",
	`a="\t\u00e9\"\\\/\ud83d\ude00"`, `a="""x"y\n""""`, "a=\"\"\"one\ntwo\"\"\"", `a=""`, `a="x" "y"z`,
	`a=true,b=false,c=null,d=trueish,e=true x,f=null null`, `a=1.50,b=-3,c=1e+3,d=007,e=1.,f=1.2.3,g=-,h=10s,i=1.50 x,j=99999999999999999999`,
	`a.b.c=1`, `"a.b".c=1`, `a b c=1`, `a."".b=1`, `1.5=x`, `true=1`, `a"b"c=1`, `included=1,"include"=2,a=include`,
	`a=[1,2,],b=[],c=[[1],[2]],d=[1 2]`, "a=[\n1\n2\n,3,\n]", `a=[1] [2]`, `a={b=1} {c=2}`, `a=[{b=1}{c=2}]`,
	`a={b=1},a={c=2}`, `a={b=1},a=null,a={c=2}`, `a=1,a.b=2`, `a{b{x=1}},a{b=1,b{y=2}}`, `a=[1],a=[2]`,
	`a=${b},b=1`, `a=${b.c},b{c=[1]}`, `a="${b}"`, `a=${b} and ${b},b=1.0`, `a=${ b },b=1`, `a=${"b.c"},"b.c"=1`, `a=${b},b=null`,
	`a=${?x}`, `a=1,a=${?x}`, `a=[1,${?x}]`, `a=x${?x}y`, `a=${?x}${?y}`, `a=${?x} ${?y}`, `a=${?x}5`, `a=${?a}`, `a=${x},a=1`,
	`a=x,a=${a}y,a=${a}z`, `a=[1],a=${a} [2]`, `a+=1,a+=2`, `a{b=[1]},a{b+=2},a.b+={c=3}`, `a={c=1},a=${a.c}`, `a={c=1},a=${a}{d=2},a{c=5}`,
	`a{b=1,c=${a.b}},a.b=2`, `a{x=${b.y},y=1},b{x=${a.y},y=2}`, `base{x=1,o{p=1}},d=${base}{o{q=2},y=${base.x}}`, `a={x=1},b={y=2},b=${a},b.z=3`,
	`base{l+=1},d=${base}{m=2}`, `a=${b} ${c},b=[1],c=[2]`, `a=${b} ${c},b{x=1},c{y=2}`,
	`a`, `a=`, `=1`, `a=1,,b=2`, `,a=1`, `a=[,]`, `a=[1,,2]`, `{a=1`, `a=1}`, `{a=1} b=2`, `a=[1`, `a=1 b=2`, `a..b=1`, `.a=1`, `a.=1`, `[1]`,
	`a="x`, `a="""x`, `a="\q"`, "a=\"\t\"", `a=$1`, `a=x:y`, `a=1+2`, `a=x*`, `a=${`, `a=${}`, `a=${x}`, `a=${a}`, `a=${b},b=${a}`,
	`a{b=${a}}`, `a=[${a}]`, `a=x [1]`, `a=[1] {b=1}`, `a={} "x"`, `a=1,a+=2`, `a=[{b+=1}]`, `${a}=1`, `a [1]`,
}

// author writes random documents.
type author struct{ *rand.Rand }

func (a author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a author) several(item func() string) string {
	var text string
	for range a.IntN(5) {
		text += item() + a.pick(",", ", ", "\n", ",\n", "\r\n", " // note\n", "\n# note\n\n")
	}
	return text
}

func (a author) key() string {
	return a.pick("a", "b", "c", "a.b", `"a"`, `"a.b"`, "b.c.a", "x y", "1")
}

func (a author) fields(depth int, references []string) string {
	return a.several(func() string {
		if depth > 0 && a.IntN(4) == 0 {
			return a.key() + " {" + a.fields(depth-1, references) + "}"
		}
		return a.key() + a.pick("=", " = ", ": ", " :\n") + a.value(depth, references)
	})
}

func (a author) value(depth int, references []string) string {
	simple := func() string {
		return a.pick("1", "-2.50", "1e3", "true", "null", "word", "é-x.y", `"q, #"`, `"\n\""`, `"""t"t"""`, "${?none}", "${s}", "${n}")
	}
	switch choice := a.IntN(9); {
	case choice == 0:
		return simple() + a.pick(" ", "  ", "\t") + simple()
	case choice == 1:
		return a.pick(references...)
	case choice == 2 && depth > 0:
		return a.pick("", "", "${l} ", "[0]") + "[" + a.several(func() string { return a.value(depth-1, references) }) + "]"
	case choice <= 4 && depth > 0:
		return a.pick("", "", "${o} ", "{c=0} ") + "{" + a.fields(depth-1, references) + "}"
	}
	return simple()
}

// document has no cycles, whose outcome the specification leaves open.
func (a author) document() string {
	text := "s=text\nn=4.0\nl=[1]\no{a=1,b{c=2}}\n"
	references := []string{"${o}", "${o.b}", "${l}"}
	for i := range 3 {
		name := fmt.Sprint("part", i)
		text += name + " {" + a.fields(3, references) + "}\n" + a.pick("", "", "l += 2\n", "s = ${s}x\n")
		references = append(references, "${"+name+"}", "${?"+name+".a}", "${?"+name+".b.c}")
	}
	return text
}

// plain returns v as encoding/json would.
func plain(v *Value) any {
	switch v.Kind {
	case Object:
		members := map[string]any{}
		for key, member := range v.members {
			members[key] = plain(member)
		}
		return members
	case List:
		items := []any{}
		for _, item := range v.Items {
			items = append(items, plain(item))
		}
		return items
	case Number:
		number, _ := strconv.ParseFloat(v.Text, 64)
		return number
	case Bool:
		return v.Text == "true"
	case String:
		return v.Text
	}
	return nil
}

func TestAgreesWithTypesafeConfig(t *testing.T) {
	documents := append([]string(nil), written...)
	random := author{rand.New(rand.NewPCG(1, 2))}
	for range 1500 {
		documents = append(documents, random.document())
	}
	answers := strings.Split(string(oracle.Java(t, "Hocon", []byte(strings.Join(documents, "\x00")))), "\n")
	var agreed int
	for i, text := range documents {
		value, err := Parse(noIncludes, Document{Text: text})
		var want any
		switch {
		case answers[i] == "crashed":
		case (answers[i] == "refused") != (err != nil):
			t.Errorf("%s\nerror: %v\nTypesafe Config: %s", text, err, answers[i])
		case err != nil:
		case json.Unmarshal([]byte(answers[i]), &want) != nil || !reflect.DeepEqual(plain(value), want):
			got, _ := json.Marshal(plain(value), json.Deterministic(true))
			t.Errorf("%s\n got %s\nwant %s", text, got, answers[i])
		default:
			agreed++
		}
	}
	if agreed < 1000 {
		t.Errorf("only %d documents had values to compare", agreed)
	}
}
