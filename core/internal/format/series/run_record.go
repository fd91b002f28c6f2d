package series

import (
	"rowmill/core/internal/spill"
	"rowmill/core/tsfile"
)

// A record is one row of one device, in little-endian fields:
//
//	its time, 8 bytes
//	its row's number, counted from a base, 4 bytes
//	a slot for each field; that of a text holds where the text ends in the record
//	a bit for each field, set if it is null
//	the texts
//
// recordForm is the form of the records of devices that share a schema.
type recordForm struct {
	schema *tsfile.Schema
	path   string // of its one device, if column names are paths
	slots  []recordSlot
	// texts lists the slots of binary fields.
	texts   []recordSlot
	nullsAt int
	// Its Width is without texts.
	spill.Form
}

type recordSlot struct{ column, at, size int }

func (f *recordForm) place() {
	at := spill.HeadBytes
	for i, field := range f.schema.Fields {
		slot := &f.slots[i]
		slot.at, slot.size = at, field.Type.Bits()/8
		switch {
		case field.Type == tsfile.Boolean:
			slot.size = 1
		case field.Type.IsBinary():
			slot.size = 4
			f.texts, f.SizeAt = append(f.texts, *slot), at
		}
		at += slot.size
	}
	f.nullsAt, f.Width = at, at+(len(f.slots)+7)/8
}
