// Package xlsx reads and writes the workbooks of ECMA-376 (SpreadsheetML).
//
// A sheet is read as the values of its cells, never their display. One core
// inflates it and cuts the XML between rows, and any core scans those tasks
// into Text columns whose numbers and booleans are marked as literals.
//
// Writing has three steps. An Encoder spells the cells of a block, the sink
// numbers the rows and cuts them into pieces of one size, and any core turns a
// piece into XML and deflates it. So the bytes do not depend on the blocks.
package xlsx

import (
	"rowmill/core/internal/format"
	"rowmill/core/recipe"
)

// Excel's limits.
const (
	sheetColumns = 1 << 14
	cellUnits    = 1<<15 - 1 // of UTF-16
	exactDigits  = 15
)

// Formats is the Excel workbook.
var Formats = []*format.Format{{
	Name: "xlsx", Label: "Excel workbook", Extensions: []string{".xlsx"},
	MediaType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	Read: &format.Reading{
		Binary: true, Kinds: true, Keyed: true, Grid: true, Tables: true,
		Recognise: recognise, Open: open, NewDecoder: newDecoder,
	},
	Write: &format.Writing{
		Binary: true, Typed: true,
		Check: check, NewEncoder: newEncoder, NewSink: newSink, NewRunner: newDeflater, ReadAs: readAs,
	},
}}

func readAs(target format.Target) recipe.Input {
	return recipe.Input{Format: "xlsx", SkipLines: new(0), Header: new(target.Header != nil), AllRows: new(true), Width: len(target.Schema)}
}

// appendColumnName appends the letters of a column, which counts from 0.
func appendColumnName(dst []byte, column int) []byte {
	if column >= 26 {
		dst = appendColumnName(dst, column/26-1)
	}
	return append(dst, byte('A'+column%26))
}
