package arrow

import (
	"encoding/binary"
	"io"

	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/storage"
)

// array is a field's part of a record batch or of a dictionary.
type array struct {
	*field
	length   int64
	validity *buffer // nil when no value is null
	buffers  []*buffer
	children []*array
	entries  *dictionary // of an encoded field
}

// dictionary is a first batch of values and any deltas. ends has where each ends among them all.
type dictionary struct {
	parts []*array
	ends  []int64
}

// body holds the buffers of a message. They are read when first used: into
// memory while room lasts, and after that through a window.
type body struct {
	*bodyTools
	codec   columnar.Codec
	room    int64
	buffers []*buffer
	used    int
}

// bodyTools is what all bodies of a Scan share.
type bodyTools struct {
	file         *columnar.Window
	scratch      *storage.Scratch
	decompressor columnar.Decompressor
	stored       []byte
	// spooling has each body's decompressed buffers that found no room.
	spooling map[*body]*storage.Spool
}

// reset makes way for another message, whose buffers get the memory of this one's.
func (b *body) reset(room int64) {
	b.close()
	b.room, b.used = room, 0
}

func (b *body) close() {
	if spool := b.spooling[b]; spool != nil {
		spool.Close()
		delete(b.spooling, b)
	}
}

type buffer struct {
	body *body
	// offset and size are in the file, and once it is open, in the window or in data.
	offset, size int64
	open         bool
	data         []byte
	window       *columnar.Window
	// shared is set for the buffers that an array's views point into, which may
	// be any number. It has their one window on the file, and their one on the spool.
	shared *[2]columnar.Window
}

// view reads the buffer through a window on a file, or else on the spool.
func (b *buffer) view(file io.ReaderAt, end int64, spooled bool) {
	b.window = &columnar.Window{Ahead: windowBytes}
	if b.shared != nil && spooled {
		b.window = &b.shared[1]
	} else if b.shared != nil {
		b.window = &b.shared[0]
	}
	b.window.File, b.window.End = file, end
}

const windowBytes = 64 << 10

// bytes returns a range, which is valid until the next call.
func (b *buffer) bytes(offset, size int64) ([]byte, error) {
	if size == 0 {
		return nil, nil
	}
	if !b.open {
		if err := b.load(); err != nil {
			return nil, err
		}
	}
	switch {
	case offset < 0 || size < 0 || offset > b.size || size > b.size-offset:
		return nil, columnar.ErrOutside
	case b.window != nil:
		return b.window.Bytes(b.offset+offset, size)
	}
	return b.data[offset : offset+size], nil
}

func (b *buffer) load() (err error) {
	const prefixBytes, notCompressed = 8, -1
	body, codec, size := b.body, b.body.codec, b.size
	if codec != columnar.Uncompressed && size > 0 {
		if size < prefixBytes {
			return columnar.ErrOutside
		}
		prefix, err := body.file.Bytes(b.offset, prefixBytes)
		if err != nil {
			return err
		}
		b.offset, b.size, size = b.offset+prefixBytes, b.size-prefixBytes, int64(binary.LittleEndian.Uint64(prefix))
		if size == notCompressed {
			codec, size = columnar.Uncompressed, b.size
		}
	}
	fits := max(size, b.size) <= body.room || max(size, b.size) <= windowBytes && b.shared == nil
	b.data = b.data[:0]
	if !fits || int64(cap(b.data))/2 > max(size, 1024) {
		b.data = nil
	}
	switch {
	case size < 0:
		return columnar.ErrOutside
	case fits && codec == columnar.Uncompressed:
		b.data, err = body.file.Append(b.data, b.offset, size)
	case fits:
		if body.stored, err = body.file.Append(body.stored[:0], b.offset, b.size); err == nil {
			b.data, err = body.decompressor.Append(b.data, codec, body.stored, int(size))
		}
	case codec == columnar.Uncompressed:
		b.view(body.file.File, body.file.End, false)
	default:
		if body.spooling[body] == nil {
			body.spooling[body] = body.scratch.NewSpool()
		}
		spool, stored := body.spooling[body], io.NewSectionReader(body.file, b.offset, b.size)
		b.offset = spool.Size()
		err = body.decompressor.Copy(spool, codec, stored, size)
		b.view(spool, spool.Size(), true)
	}
	if fits {
		body.room -= size
	}
	b.size, b.open = size, err == nil
	return err
}

// batchReader makes arrays of a RecordBatch. It panics, under guard, if that lists too little.
type batchReader struct {
	message
	body                     *body
	dictionaries             map[int64]*dictionary
	nodes, buffers, variadic []byte
	outside                  bool // a buffer is not in the message's body
}

// readBatch returns the arrays of a message's RecordBatch, and its length.
func readBatch(m message, batch object, fields []*field, b *body, dictionaries map[int64]*dictionary) ([]*array, int64, error) {
	r := batchReader{
		message: m, body: b, dictionaries: dictionaries,
		nodes: batch.vector(batchNodes, 16), buffers: batch.vector(batchBuffers, 16), variadic: batch.vector(batchVariadicCounts, 8),
	}
	b.codec = columnar.Uncompressed
	if batch.has(batchCompression) {
		b.codec = []columnar.Codec{lz4Frame: columnar.LZ4Frame, zstdFrame: columnar.Zstd}[batch.child(batchCompression).byte(0)]
	}
	arrays, length := r.arrays(fields), batch.long(batchLength)
	for _, a := range arrays {
		r.outside = r.outside || a.length != length
	}
	if r.outside || length < 0 || len(r.nodes) > 0 {
		return nil, 0, columnar.Damaged("a record batch does not match the schema")
	}
	return arrays, length, nil
}

func takeLong(data *[]byte) int64 {
	value := int64(binary.LittleEndian.Uint64(*data))
	*data = (*data)[8:]
	return value
}

func (r *batchReader) arrays(fields []*field) []*array {
	arrays := make([]*array, len(fields))
	for i, f := range fields {
		a := &array{field: f, length: takeLong(&r.nodes), entries: r.dictionaries[f.dictionary]}
		nullCount, isUnion := takeLong(&r.nodes), f.layout == sparseUnion || f.layout == denseUnion
		if f.layout != nulls && f.layout != runs && (!isUnion || r.version < version5) {
			if bitmap := r.buffer(); nullCount != 0 && bitmap.size > 0 {
				a.validity = bitmap
			} else if nullCount > 0 {
				r.outside = true
			}
		}
		for range bufferCounts[f.layout] {
			a.buffers = append(a.buffers, r.buffer())
		}
		if f.layout == viewStrings {
			const ahead = 8 << 10 // views may jump about
			shared := &[2]columnar.Window{{Ahead: ahead}, {Ahead: ahead}}
			for range takeLong(&r.variadic) {
				data := r.buffer()
				data.shared, a.buffers = shared, append(a.buffers, data)
			}
		}
		arrays[i], a.children = a, r.arrays(f.children)
	}
	return arrays
}

func (r *batchReader) buffer() *buffer {
	offset, size := takeLong(&r.buffers), takeLong(&r.buffers)
	if length := r.end - r.message.body; size != 0 && (offset < 0 || size < 0 || offset > length || size > length-offset) {
		r.outside = true
	}
	if r.body.used == len(r.body.buffers) {
		r.body.buffers = append(r.body.buffers, new(buffer))
	}
	b := r.body.buffers[r.body.used]
	r.body.used++
	*b = buffer{body: r.body, offset: r.message.body + offset, size: size, data: b.data}
	return b
}
