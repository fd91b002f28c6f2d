package series

import (
	"bytes"

	"rowmill/core/internal/format"
)

// Formats is Apache TsFile.
var Formats = []*format.Format{{
	Name: "tsfile", Label: "TsFile", Extensions: []string{".tsfile"}, MediaType: "application/octet-stream",
	Read: &format.Reading{
		Binary: true, Typed: true, Tables: true, Series: true,
		Recognise: recognise, Group: groupFiles, Companions: companions, Open: openTables, NewDecoder: newDecoderFor,
	},
	Write: &format.Writing{
		Binary: true, Typed: true, Schema: true, Series: true,
		Check: check, Settled: settled, NewEncoder: newRunEncoder, NewSink: newSink, NewRunner: newRunner,
	},
}}

// recognise looks for the magic and a version: a small number, or long ago six digits.
func recognise(head []byte, _ bool) (bool, error) {
	version, is := bytes.CutPrefix(head, []byte("TsFile"))
	return is && len(version) > 0 && (version[0] < '\t' || bytes.HasPrefix(version, []byte("00000"))), nil
}
