package delimited

import (
	"bytes"
	"cmp"
	"fmt"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// decimalCommas respells the numbers that have a decimal point: typed ones, and
// text that is nothing but such a number.
type decimalCommas struct {
	schema table.Schema
	// isText marks the columns whose text is not to be read for numbers.
	isText []bool
	// doubts says that a point before three digits may separate thousands.
	doubts bool
}

func withDecimalCommas(writer table.Writer, target format.Target) table.Writer {
	r := target.Recipe
	input, err := format.Input(r.Input.Format)
	keepsText := r.Values.Decimal == "comma" || err == nil && input.Read.Typed
	declared := map[string]bool{}
	for name := range r.Types {
		declared[table.NameKey(cmp.Or(r.Rename[name], name))] = true
	}
	for _, column := range r.Schema {
		declared[table.NameKey(cmp.Or(r.Rename[column.Name], column.Name))] = true
	}
	d := &decimalCommas{schema: target.Schema, doubts: r.Values.Decimal == "" && recipe.Or(r.Input.Delimiter, "") == ";"}
	for _, field := range target.Schema {
		d.isText = append(d.isText, keepsText || declared[table.NameKey(field.Name)])
	}
	return format.Respell(writer, d.spell)
}

func (d *decimalCommas) spell(dst *table.Column, b *table.Batch, column int) bool {
	src := &b.Columns[column]
	untyped := src.Type == table.Text && len(src.Literal) == 0
	if !src.Type.HasFloats() && src.Type != table.Text || untyped && d.isText[column] {
		return false
	}
	for row := range b.Rows {
		start := len(dst.Data)
		dst.Data = src.AppendCell(dst.Data, row)
		dst.AppendSpan(start, len(dst.Data))
		text := dst.Data[start:]
		point := decimalPoint(text)
		switch {
		case point < 0, len(src.Literal) != 0 && !src.Literal[row]:
		case untyped && d.doubts && mayGroup(text[:point], text[point+1:]):
			b.Reject(row, func() *table.Problem {
				return &table.Problem{
					Kind: table.BadData, Field: d.schema[column].Name, Value: string(text), Setting: "decimal",
					Message: fmt.Sprintf("the point in %q may separate thousands", text), Remedy: "set --decimal to the input's decimal mark",
				}
			})
		default:
			text[point] = ','
		}
	}
	return true
}

// decimalPoint returns the place of the point in a text that is one number, or -1.
func decimalPoint(text []byte) int {
	point := bytes.IndexByte(text, '.')
	if point < 0 || point == len(text)-1 || text[point+1]-'0' > 9 || bytes.ContainsAny(text[point+1:], ".,") {
		return -1
	}
	whole := bytes.TrimLeft(text[:point], " ")
	if len(whole) > 0 && (whole[0] == '-' || whole[0] == '+') {
		whole = whole[1:]
	}
	padded := len(whole) > 1 && whole[0] == '0' // as in the date 01.02
	if padded || len(bytes.TrimLeft(whole, "0123456789")) > 0 || !isMagnitude(bytes.TrimRight(text[point:], " ")) {
		return -1
	}
	return point
}

func mayGroup(whole, fraction []byte) bool {
	whole = bytes.TrimLeft(whole, " +-")
	return len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0' && len(bytes.TrimRight(fraction, " ")) == 3
}
