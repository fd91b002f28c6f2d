package format

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"rowmill/core/internal/charset"
	"rowmill/core/internal/table"
)

// encoded makes a Writer print in an encoding. Any but UTF-8 gets its byte-order mark unasked.
func encoded(writer table.Writer, encoding string, marked bool) (table.Writer, error) {
	codec, err := charset.Lookup(cmp.Or(encoding, "UTF-8"))
	if err != nil {
		problem := table.AsProblem(err, table.BadSetting)
		problem.Setting = "out-encoding"
		return nil, problem
	}
	if codec.IsUTF8() && !marked {
		return writer, nil
	}
	w := &encodedWriter{inner: writer, codec: codec}
	head := writer.AppendHead(nil)
	var bad int
	w.head, bad = codec.Encode(codec.BOM(), head)
	if bad >= 0 {
		return nil, w.lacks(head[bad:])
	}
	return w, nil
}

// encodedWriter writes in another encoding, or with a byte-order mark.
type encodedWriter struct {
	inner table.Writer
	codec *charset.Codec
	head  []byte
	text  []byte
	ends  []uint32
}

func (w *encodedWriter) AppendHead(dst []byte) []byte { return append(dst, w.head...) }
func (w *encodedWriter) Joiner() int                  { return w.inner.Joiner() * w.codec.Unit() }

func (w *encodedWriter) AppendTail(dst []byte, rows int64) []byte {
	dst, _ = w.codec.Encode(dst, w.inner.AppendTail(nil, rows))
	return dst
}

func (w *encodedWriter) AppendRows(dst []byte, ends []uint32, b *table.Batch) ([]byte, []uint32) {
	if w.codec.IsUTF8() {
		return w.inner.AppendRows(dst, ends, b)
	}
	w.text, w.ends = w.inner.AppendRows(w.text[:0], w.ends[:0], b)
	start, next := uint32(0), 0
	for row := range b.Rows {
		if b.IsDropped(row) {
			continue
		}
		text := w.text[start:w.ends[next]]
		start, next = w.ends[next], next+1
		if encoded, bad := w.codec.Encode(dst, text); bad >= 0 {
			b.Reject(row, func() *table.Problem { return w.lacks(text[bad:]) })
		} else {
			dst, ends = encoded, append(ends, uint32(len(encoded)))
		}
	}
	return dst, ends
}

func (w *encodedWriter) lacks(text []byte) *table.Problem {
	character, _ := utf8.DecodeRune(text)
	return &table.Problem{
		Kind: table.BadData, Value: string(character), Setting: "out-encoding",
		Message: fmt.Sprintf("%s has no character %q", w.codec.Name(), character),
		Remedy:  "write UTF-8, which has every character",
	}
}
