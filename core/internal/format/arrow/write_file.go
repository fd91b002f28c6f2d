package arrow

import (
	"bufio"
	"encoding/binary"
	"io"

	flatbuffers "github.com/google/flatbuffers/go"

	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

// fileWriter writes a stream, and for a file the magic before it and the footer after it.
type fileWriter struct {
	// out keeps its first error for Flush.
	out     *bufio.Writer
	offset  int64
	asFile  bool
	schema  table.Schema
	builder builder
	blocks  []int64

	// The record batch under way.
	nodes, buffers []int64
	body           []byte
}

func newFileWriter(out io.Writer, schema table.Schema, asFile bool) (columnar.FileWriter, error) {
	w := &fileWriter{out: bufio.NewWriterSize(out, 64<<10), asFile: asFile, schema: schema, builder: builder{flatbuffers.NewBuilder(1024)}}
	if asFile {
		_ = w.write([]byte(paddedMagic))
	}
	return w, w.writeMetadata(schemaMessage, w.builder.schema(schema))
}

func (w *fileWriter) write(data []byte) error {
	w.offset += int64(len(data))
	_, err := w.out.Write(data)
	return err
}

// writeMetadata writes the start of a message that has the body.
func (w *fileWriter) writeMetadata(kind byte, header reference) error {
	b := w.builder
	defer b.Reset()
	b.StartObject(messageBodyLength + 1)
	b.PrependInt64Slot(messageBodyLength, int64(len(w.body)), 0)
	b.PrependUOffsetTSlot(messageHeader, header, 0)
	b.PrependInt16Slot(messageVersion, version5, 0)
	b.PrependByteSlot(messageKind, kind, 0)
	b.Finish(b.EndObject())
	metadata := b.FinishedBytes()
	padding := -len(metadata) & 7
	prefix := binary.LittleEndian.AppendUint32([]byte(continuation), uint32(len(metadata)+padding))
	return w.write(append(append(prefix, metadata...), make([]byte, padding)...))
}

func (w *fileWriter) AddColumns(encoded []byte) error {
	for p := columnar.Packed(encoded); len(p) > 0; {
		w.nodes = append(w.nodes, columnar.UnpackSlice[int64](&p)...)
		offset := int64(len(w.body))
		for _, size := range columnar.UnpackSlice[int64](&p) {
			w.buffers, offset = append(w.buffers, offset, size), offset+(size+7)&^7
		}
		w.body = append(w.body, columnar.UnpackSlice[byte](&p)...)
	}
	return nil
}

func (w *fileWriter) EndGroup(rows int) error {
	b := w.builder
	nodes, buffers := b.structs(w.nodes, 2), b.structs(w.buffers, 2)
	b.StartObject(1)
	b.PrependByteSlot(0, zstdFrame, lz4Frame)
	compression := b.EndObject()
	b.StartObject(batchCompression + 1)
	b.PrependInt64Slot(batchLength, int64(rows), 0)
	b.PrependUOffsetTSlot(batchNodes, nodes, 0)
	b.PrependUOffsetTSlot(batchBuffers, buffers, 0)
	b.PrependUOffsetTSlot(batchCompression, compression, 0)
	start := w.offset
	if err := w.writeMetadata(batchMessage, b.EndObject()); err != nil {
		return err
	}
	w.blocks = append(w.blocks, start, w.offset-start, int64(len(w.body)))
	err := w.write(w.body)
	w.nodes, w.buffers, w.body = w.nodes[:0], w.buffers[:0], w.body[:0]
	return err
}

func (w *fileWriter) Finish() error {
	_ = w.write([]byte(continuation + "\x00\x00\x00\x00"))
	if b := w.builder; w.asFile {
		schema, dictionaries, batches := b.schema(w.schema), b.structs(nil, blockBytes/8), b.structs(w.blocks, blockBytes/8)
		b.StartObject(footerBatches + 1)
		b.PrependUOffsetTSlot(footerSchema, schema, 0)
		b.PrependUOffsetTSlot(footerDictionaries, dictionaries, 0)
		b.PrependUOffsetTSlot(footerBatches, batches, 0)
		b.PrependInt16Slot(footerVersion, version5, 0)
		b.Finish(b.EndObject())
		footer := b.FinishedBytes()
		_ = w.write(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...))
	}
	return w.out.Flush()
}
