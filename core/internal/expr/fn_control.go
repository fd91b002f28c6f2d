package expr

import (
	"rowmill/core/internal/table"
)

func controlFunctions() []definition {
	return []definition{
		{names: "try", params: "value, fallback", summary: "The value, or the fallback if it fails. Null is not a failure.",
			example: "try($1::int, -1)", result: "-1", impure: true, bind: givesAnArgument,
			operation: operation{onNull: nullIsTaken, catches: true, apply: try}},
		{names: "withDefault", params: "values...", summary: "The first value that is not null. Empty text is not null.",
			example: "withDefault(null, 'n/a')", result: "n/a", bind: givesAnArgument, operation: defaulting(withDefault)},
		{names: "emptyToNull", params: "value", summary: "Null if the value is blank, and otherwise the value.",
			example: "emptyToNull('a')", result: "a", bind: givesAnArgument, operation: unary(emptyToNull)},
		{names: "require", params: "value", summary: "The value. Null fails.", example: "require('a')", result: "a",
			bind: givesAnArgument, operation: operation{onNull: nullFails, defaults: true, unary: func(_ *machine, v value) value { return v }}},
		{names: "lineNo lineNumber", summary: "The line on which the record ends, from 1, as a long.",
			example: "lineNo()", result: "1", gives: kindLong, impure: true, bind: bindLineNumber},
		{names: "cacheLookup", params: "cache, key, attribute",
			summary: "A value from one of the converter's caches, or null if the key or the attribute is absent.",
			example: "cacheLookup('ports', 'NLRTM', 'name')", result: "Rotterdam", impure: true, takesText: everyArgument, bind: bindCacheLookup},
	}
}

func try(_ *machine, args []value) value {
	if args[0].is(kindFault) {
		return args[1]
	}
	return args[0]
}

func withDefault(_ *machine, args []value) value {
	for _, v := range args {
		if !v.isNull() {
			return v
		}
	}
	return value{}
}

func emptyToNull(m *machine, v value) value {
	if v.kind == kindText && len(trimControls(m.bytes(v))) == 0 {
		return value{}
	}
	return v
}

func bindLineNumber(k call) *mistake {
	if k.c.inItem {
		return mistakeAt(k.node.at, k.name, "", "the expression for an item can refer only to $0")
	}
	k.c.needs.Lines = true
	k.load = func(_ *machine, out []value, b *table.Batch, first int) {
		for row := range out {
			out[row] = wholeOf(kindLong, b.Lines[first+row])
		}
	}
	return nil
}
