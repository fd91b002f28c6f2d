package expr

import (
	"strings"
	"sync"
)

// Function describes a function for users.
type Function struct {
	Names     []string `json:"names"` // the usual one first
	Family    string   `json:"family"`
	Signature string   `json:"signature"`
	Summary   string   `json:"summary"`
	Example   string   `json:"example"`
	// Result is the Example's value as a cell prints it, or empty if it varies.
	Result string `json:"result"`
}

// Functions returns every function, by family.
func Functions() []Function {
	var functions []Function
	for _, family := range library().families {
		for _, d := range family.definitions {
			names := strings.Fields(d.names)
			functions = append(functions, Function{names, family.name, names[0] + "(" + d.params + ")", d.summary, d.example, d.result})
		}
	}
	return functions
}

// definition is a function's description and its code.
type definition struct {
	names string // separated by spaces
	// params are separated by commas. One with "?" is optional, and one with
	// "..." stands for any number.
	params                   string
	summary, example, result string

	gives  kind
	impure bool // it is not evaluated at compile time
	// takesText has the arguments for which a column gives its own characters.
	takesText textArguments
	// ownsArguments leaves it to bind to call asTyped or asWritten for each.
	ownsArguments bool
	operation
	// bind, if set, completes the operation and the shape for one call.
	bind func(call) *mistake
}

func (d *definition) leastArguments() (least int) {
	for param := range strings.SplitSeq(d.params, ",") {
		if param != "" && !strings.ContainsAny(param, "?.") {
			least++
		}
	}
	return least
}

type (
	unaryFunc = func(m *machine, v value) value
	applyFunc = func(m *machine, args []value) value
)

func unary(f unaryFunc) operation       { return operation{unary: f} }
func strictUnary(f unaryFunc) operation { return operation{unary: f, onNull: nullFails} }
func passingNull(f applyFunc) operation { return operation{apply: f} }
func takingNull(f applyFunc) operation  { return operation{apply: f, onNull: nullIsTaken} }
func defaulting(f applyFunc) operation {
	return operation{apply: f, onNull: nullIsTaken, defaults: true}
}

type family struct {
	name        string
	definitions []definition
}

type functionLibrary struct {
	families []family
	names    []string
	byName   map[string]*definition
}

var (
	libraryOnce sync.Once
	theLibrary  functionLibrary
)

// library is built on first use. It is not a sync.OnceValue, since the parser
// and the functions that parse would then be an initialization cycle.
func library() *functionLibrary {
	libraryOnce.Do(func() {
		l := &theLibrary
		l.byName = map[string]*definition{}
		l.families = []family{
			{"Nulls, failures and context", controlFunctions()},
			{"Strings", stringFunctions()},
			{"Conversions", castFunctions()},
			{"Maths", mathFunctions()},
			{"Lists and maps", collectionFunctions()},
			{"Bytes and hashes", hashFunctions()},
			{"Ids", idFunctions()},
			{"Dates", dateFunctions()},
			{"Geometries", geometryFunctions()},
			{"JSON", jsonFunctions()},
		}
		for _, family := range l.families {
			for i, d := range family.definitions {
				for name := range strings.FieldsSeq(d.names) {
					l.names, l.byName[name] = append(l.names, name), &family.definitions[i]
				}
			}
		}
	})
	return &theLibrary
}
