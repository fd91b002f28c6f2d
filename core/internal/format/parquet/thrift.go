package parquet

import (
	"errors"
	"reflect"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

var protocol = new(thrift.CompactProtocol)

// unmarshal decodes the struct that data starts with, and returns its length.
// The value's strings point into data.
func unmarshal(data []byte, value any) (int, error) {
	r := protocol.NewReaderFromBytes(data)
	if err := walk(r, thrift.STRUCT, 0); err != nil {
		return 0, err
	}
	size := r.BytesRead()
	r.ResetBytes(data[:size])
	return size, thrift.NewDecoder(r).Decode(value)
}

// marshalled is a struct that is already Thrift, in which form it takes a fifth of the memory.
type marshalled []byte

func (marshalled) Type() thrift.Type { return thrift.STRUCT }

func (marshalled) EncodeFunc(thrift.EncodeFuncCache) thrift.EncodeFunc {
	return func(w thrift.Writer, v reflect.Value, _ thrift.Flags) error {
		_, err := w.Writer().Write(v.Bytes())
		return err
	}
}

func (marshalled) DecodeFunc(thrift.DecodeFuncCache) thrift.DecodeFunc { return nil }

func (marshalled) NullFunc() thrift.NullFunc { return reflect.Value.IsNil }

var errThrift = errors.New("not Thrift")

// walk passes over a value. It shows that each list is as long as it claims,
// and that the nesting is shallow, both of which the decoder takes on trust.
func walk(r thrift.Reader, kind thrift.Type, depth int) (err error) {
	if depth > 32 {
		return errThrift
	}
	switch kind {
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		_, err = r.ReadInt8()
	case thrift.I16, thrift.I32, thrift.I64:
		_, err = r.ReadInt64()
	case thrift.DOUBLE:
		_, err = r.ReadFloat64()
	case thrift.BINARY:
		_, err = r.ReadBytes()
	case thrift.LIST, thrift.SET:
		var list thrift.List
		for list, err = r.ReadList(); err == nil && list.Size > 0; list.Size-- {
			err = walk(r, list.Type, depth+1)
		}
	case thrift.STRUCT:
		for err == nil {
			var field thrift.Field
			if field, err = r.ReadField(); err != nil || field.Type == thrift.STOP {
				break
			}
			if field.Type != thrift.TRUE && field.Type != thrift.FALSE { // which are the value too
				err = walk(r, field.Type, depth+1)
			}
		}
	default:
		err = errThrift
	}
	return err
}
