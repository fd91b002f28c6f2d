package parse

import (
	"bytes"
	"encoding/hex"
	"encoding/json/jsontext"

	"rowmill/core/internal/table"
)

// parseSpans converts to Bytes or to a List.
func (p *Parser) parseSpans(src *table.Column, b *table.Batch) {
	dst := &p.dst
	dst.Reset(p.field(src))
	for row := range b.Rows {
		switch {
		case b.IsDropped(row) || len(valueOf(src, row, p.sieve.nulls)) == 0:
			dst.AppendNull()
		case p.items == nil:
			appendBytes(dst, src.Bytes(row))
		default:
			start := dst.Items.Len()
			if _, why := p.appendItems(dst.Items, src.Bytes(row)); why != fits {
				dst.AppendNull()
				p.misfits = append(p.misfits, row)
			} else {
				dst.AppendSpan(start, dst.Items.Len())
			}
		}
	}
}

// appendBytes takes 0x and pairs of hex digits, or else the cell's own bytes.
func appendBytes(dst *table.Column, cell []byte) {
	if digits, ok := bytes.CutPrefix(cell, []byte("0x")); ok {
		if data, err := hex.AppendDecode(dst.Data, digits); err == nil {
			dst.AppendSpan(len(dst.Data), len(data))
			dst.Data = data
			return
		}
	}
	dst.AppendText(cell)
}

// appendItems adds a cell's items, which are separated or in a JSON array. On a
// fault it returns the item at fault.
func (p *Parser) appendItems(items *table.Column, cell []byte) ([]byte, fault) {
	if text := trim(cell); len(text) > 1 && text[0] == '[' && text[len(text)-1] == ']' {
		if jsontext.Value(text).IsValid() {
			return p.appendArray(items, text)
		}
		if items.Type != table.Text {
			cell = text[1 : len(text)-1]
		}
	}
	for separator, more := []byte(p.spec.Separator), true; more; {
		var item []byte
		item, cell, more = bytes.Cut(cell, separator)
		if why := p.items.appendItem(items, item); why != fits {
			return item, why
		}
	}
	return nil, fits
}

// arrayReader holds the memory for reading JSON arrays.
type arrayReader struct {
	decoder  jsontext.Decoder
	source   bytes.Reader
	unquoted []byte
}

// appendArray adds the items of a valid JSON array.
func (p *Parser) appendArray(items *table.Column, array []byte) ([]byte, fault) {
	r := p.arrays
	r.source.Reset(array)
	r.decoder.Reset(&r.source)
	_, err := r.decoder.ReadToken()
	for err == nil && r.decoder.PeekKind() != ']' {
		var item jsontext.Value
		item, err = r.decoder.ReadValue()
		if item.Kind() == 'n' {
			items.AppendNull()
			continue
		}
		if item.Kind() == '"' {
			r.unquoted, err = jsontext.AppendUnquote(r.unquoted[:0], item)
			item = r.unquoted
		}
		if why := p.items.appendItem(items, item); why != fits {
			return item, why
		}
	}
	if err != nil {
		return nil, notType
	}
	return nil, fits
}

func (p *Parser) appendItem(items *table.Column, item []byte) fault {
	text := trim(item)
	switch {
	case isAnyOf(text, p.sieve.nulls) || len(text) == 0 && items.Type != table.Text:
		items.AppendNull()
		return fits
	case items.Type == table.Text && !p.textFits(item):
		return notType
	case items.Type == table.Text:
		items.AppendText(item)
		return fits
	}
	value, why := p.scalar(text, false)
	if items.Type.HasFloats() {
		items.AppendFloat(value.float)
	} else {
		items.AppendInt(value.int)
	}
	return why
}
