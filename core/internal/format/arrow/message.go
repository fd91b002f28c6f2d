package arrow

import (
	"encoding/binary"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

// The members of the union MessageHeader. The end of a stream is none.
const (
	endOfStream = iota
	schemaMessage
	dictionaryMessage
	batchMessage
)

// The metadata versions that are read. Before version 5, a union has a bitmap of nulls.
const version4, version5 = 3, 4

// The slots of the metadata's tables.
const (
	messageVersion, messageKind, messageHeader, messageBodyLength                                 = 0, 1, 2, 3
	footerVersion, footerSchema, footerDictionaries, footerBatches                                = 0, 1, 2, 3
	schemaFields                                                                                  = 1
	fieldName, fieldNullable, fieldKind, fieldType, fieldDictionary, fieldChildren, fieldMetadata = 0, 1, 2, 3, 4, 5, 6
	batchLength, batchNodes, batchBuffers, batchCompression, batchVariadicCounts                  = 0, 1, 2, 3, 4
	dictionaryID, dictionaryBatch, dictionaryIsDelta                                              = 0, 1, 2
)

const littleEndian = 0

// The members of CompressionType.
const lz4Frame, zstdFrame = 0, 1

// object is a table of the metadata. Its methods panic if an offset is out of
// bounds, so they are called under guard.
type object struct{ flatbuffers.Table }

// guard turns such a panic into an error.
func guard(read func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = columnar.Damaged("its metadata cannot be read")
		}
	}()
	return read()
}

func rootOf(data []byte) object {
	return object{flatbuffers.Table{Bytes: slices.Clip(data), Pos: flatbuffers.GetUOffsetT(data)}}
}

func place(slot int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*slot) }

func (o object) offset(slot int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(o.Offset(place(slot)))
}

func (o object) has(slot int) bool { return o.offset(slot) != 0 }
func (o object) byte(slot int) int { return int(o.GetByteSlot(place(slot), 0)) }

// first returns the enumeration that is in the first slot of many tables.
func (o object) first(or int16) int             { return int(o.GetInt16Slot(place(0), or)) }
func (o object) integer(slot int, or int32) int { return int(o.GetInt32Slot(place(slot), or)) }
func (o object) long(slot int) int64            { return o.GetInt64Slot(place(slot), 0) }

// child returns a table that must be there.
func (o object) child(slot int) object {
	if !o.has(slot) {
		panic("a table is missing")
	}
	return object{flatbuffers.Table{Bytes: o.Bytes, Pos: o.Indirect(o.Pos + o.offset(slot))}}
}

// vector returns the bytes of a string, or of a vector whose elements have a size.
func (o object) vector(slot, size int) []byte {
	if !o.has(slot) {
		return nil
	}
	return o.Bytes[o.Vector(o.offset(slot)):][:o.VectorLen(o.offset(slot))*size]
}

func (o object) count(slot int) int {
	return len(o.vector(slot, flatbuffers.SizeUOffsetT)) / flatbuffers.SizeUOffsetT
}

// element returns one of a vector of tables.
func (o object) element(slot, i int) object {
	at := o.Vector(o.offset(slot)) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT)
	return object{flatbuffers.Table{Bytes: o.Bytes, Pos: o.Indirect(at)}}
}

// message is an encapsulated message.
type message struct {
	kind, version int
	header        object
	body, end     int64 // offsets in the file
}

const metadataLimit = 64 << 20

func errCutShort() error {
	problem := table.Errorf(table.BadData, "the file does not end as Arrow does, so it may be cut short")
	problem.Remedy = "copy it again, or wait until it is written"
	return problem
}

func readMessage(file *columnar.Window, offset int64) (m message, err error) {
	size := int64(-1)
	for prefixes := 0; size == -1 && prefixes < 2; prefixes++ { // -1 is the continuation
		if !file.Has(offset, 4) {
			return m, errCutShort()
		}
		prefix, err := file.Bytes(offset, 4)
		if err != nil {
			return m, err
		}
		size, offset = int64(int32(binary.LittleEndian.Uint32(prefix))), offset+4
	}
	switch {
	case size == 0:
		return message{end: offset}, nil
	case !file.Has(offset, size):
		return m, errCutShort()
	case size > metadataLimit:
		return m, columnar.TooLarge("a message's metadata", metadataLimit)
	}
	data, err := file.Append(nil, offset, size)
	if err != nil {
		return m, err
	}
	err = guard(func() error {
		root := rootOf(data)
		m = message{kind: root.byte(messageKind), version: root.first(0), header: root.child(messageHeader), body: offset + size}
		length := root.long(messageBodyLength)
		m.end = m.body + length
		switch {
		case m.kind < schemaMessage || m.kind > batchMessage:
			return columnar.NotRead("Arrow tensors, or other messages that hold no table", "")
		case m.version < version4 || m.version > version5:
			return columnar.NotRead("this version of Arrow's metadata", "write the file again with a current Arrow library")
		case !file.Has(m.body, length):
			return errCutShort()
		}
		return nil
	})
	return m, err
}
