package engine

import (
	"bytes"
	"fmt"

	"rowmill/core/internal/charset"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// findStatedEnd ends a text where LastLine or FooterLines say.
func (in *input) findStatedEnd() error {
	if last := in.settings.LastLine; last > 0 {
		err := in.eachLineEnd(0, func(end int64) bool {
			last--
			if last == 0 {
				in.end = end
			}
			return last > 0
		})
		if err != nil {
			return err
		}
	}
	footer := recipe.Or(in.settings.FooterLines, 0)
	if footer == 0 || in.end > 0 {
		return nil
	}
	from := int64(0)
	if in.direct != nil {
		from = max(in.direct.Size-headBytes, 0) &^ 1
	}
	for ; ; from = 0 {
		var ends []int64
		err := in.eachLineEnd(from, func(end int64) bool {
			ends = append(ends[max(len(ends)-footer, 0):], end)
			return true
		})
		switch {
		case err != nil:
			return err
		case len(ends) > footer:
			in.end = ends[0]
			return nil
		case from == 0:
			return &Problem{Kind: table.BadSetting, Setting: "footer-lines", Message: fmt.Sprintf("a footer of %d lines leaves none of the file's %d", footer, len(ends))}
		}
	}
}

// eachLineEnd visits the offset after each line from an offset on, until told to stop.
func (in *input) eachLineEnd(from int64, visit func(end int64) bool) error {
	codec := in.codec
	if codec == nil {
		codec, _ = charset.Lookup("UTF-8")
	}
	unit, last := codec.Unit(), from
	var raw []byte
	for final := false; !final; {
		var err error
		if raw, final, err = in.source.Read(raw[:0], from, headBytes); err != nil {
			return err
		}
		limit := len(raw)
		if !final {
			limit -= unit // which may be the LF of a CRLF
		}
		pos := 0
		for pos < limit {
			size := codec.AfterBreak(raw[pos:limit])
			if size < 0 {
				pos = limit
				break
			}
			pos += size
			if next := raw[pos:min(pos+unit, len(raw))]; bytes.ContainsRune(raw[pos-unit:pos], '\r') && codec.AfterBreak(next) > 0 && bytes.ContainsRune(next, '\n') {
				pos += unit
			}
			last = from + int64(pos)
			if !visit(last) {
				return nil
			}
		}
		from += int64(pos)
		if err := in.source.Release(from); err != nil {
			return err
		}
	}
	if from > last {
		visit(from)
	}
	return nil
}
