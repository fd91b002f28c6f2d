package tsfile

import (
	"cmp"
	"encoding/binary"
	"strings"
)

// Segment is one part of a DeviceID. A null tag differs from an empty one.
type Segment struct {
	Text string
	Null bool
}

// DeviceID names a device. In the table model it is the table's name and then
// the value of each tag. For the tree model see TreeDevice.
type DeviceID []Segment

// Device returns the ID of a table's device that has no null tag.
func Device(table string, tags ...string) DeviceID {
	id := append(make(DeviceID, 0, 1+len(tags)), Segment{Text: table})
	for _, tag := range tags {
		id = append(id, Segment{Text: tag})
	}
	return id
}

// TreeDevice returns the ID of a path such as root.plant.line.pump. Up to three
// levels, but never the last, make the first segment, and each other level is a
// segment of its own.
func TreeDevice(path string) DeviceID {
	levels := SplitPath(path)
	head := max(1, min(3, len(levels)-1))
	return Device(strings.Join(levels[:head], "."), levels[head:]...)
}

// SplitPath splits a tree path at each dot outside backquotes, which it keeps.
func SplitPath(path string) []string {
	var levels []string
	start, quoted := 0, false
	for i := range len(path) {
		switch {
		case path[i] == '`':
			quoted = !quoted
		case path[i] == '.' && !quoted:
			levels = append(levels, path[start:i])
			start = i + 1
		}
	}
	return append(levels, path[start:])
}

// Trim drops trailing null tags, which do not tell devices apart.
func (id DeviceID) Trim() DeviceID {
	for len(id) > 1 && id[len(id)-1].Null {
		id = id[:len(id)-1]
	}
	return id
}

// String joins the segments with dots, with "null" for a null, as Java does.
func (id DeviceID) String() string { return string(id.appendText(nil)) }

func (id DeviceID) appendText(dst []byte) []byte {
	for i, segment := range id {
		if i > 0 {
			dst = append(dst, '.')
		}
		if segment.Null {
			segment.Text = "null"
		}
		dst = append(dst, segment.Text...)
	}
	return dst
}

// Compare orders devices as a file's index does: segment by segment, with null
// before any text and a prefix before a longer ID.
func (id DeviceID) Compare(other DeviceID) int {
	id, other = id.Trim(), other.Trim()
	for i := range min(len(id), len(other)) {
		switch a, b := id[i], other[i]; {
		case a.Null && b.Null:
		case a.Null:
			return -1
		case b.Null:
			return 1
		case a.Text != b.Text:
			return CompareNames(a.Text, b.Text)
		}
	}
	return cmp.Compare(len(id), len(other))
}

// CompareNames orders UTF-8 texts as Java orders strings, by UTF-16 code units.
func CompareNames(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return cmp.Compare(NameRank(a[i]), NameRank(b[i]))
		}
	}
	return cmp.Compare(len(a), len(b))
}

// NameRank maps the bytes of UTF-8 so that they sort as UTF-16 does, in which
// U+E000 to U+FFFF (lead bytes EE and EF) follow the surrogate pairs (F0 to F4).
func NameRank(c byte) byte {
	if c|1 == 0xEF {
		return c + 0x10
	}
	return c
}

func appendDeviceID(dst []byte, id DeviceID) []byte { return appendPaddedID(dst, id, 0) }

// appendPaddedID pads an ID with nulls to so many tags. Java drops them again on
// reading, and without them the C++ reader's tag filters miss devices or crash.
func appendPaddedID(dst []byte, id DeviceID, tags int) []byte {
	segments := max(len(id), 1+tags)
	dst = binary.AppendUvarint(dst, uint64(segments))
	for i := range segments {
		if i >= len(id) || id[i].Null {
			dst = binary.AppendVarint(dst, -1)
		} else {
			dst = appendVarString(dst, id[i].Text)
		}
	}
	return dst
}

// appendVarString appends a text after its length as a zigzag varint.
func appendVarString[S string | []byte](dst []byte, text S) []byte {
	return append(binary.AppendVarint(dst, int64(len(text))), text...)
}

// appendIntString appends a text after its length in four bytes.
func appendIntString[S string | []byte](dst []byte, text S) []byte {
	return append(binary.BigEndian.AppendUint32(dst, uint32(len(text))), text...)
}
