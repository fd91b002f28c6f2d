package container

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"

	"rowmill/core/internal/table"
)

const text = "a,b\n1,2\n"

func pack(extension, text string) []byte {
	var packed bytes.Buffer
	w := Compressor("a" + extension)(&packed)
	_, _ = io.WriteString(w, text)
	w.Close()
	return packed.Bytes()
}

func unpack(packed []byte) (string, error) {
	text, err := io.ReadAll(Decompressor(packed)(bytes.NewReader(packed)))
	return string(text), err
}

func kindOf(err error) table.Kind {
	if problem, ok := errors.AsType[*table.Problem](err); ok {
		return problem.Kind
	}
	return ""
}

func TestStreams(t *testing.T) {
	gz, zst, zeros := string(pack(".GZ", text)), string(pack(".zst", text)), strings.Repeat("\x00", 1000)
	for name, tc := range map[string]struct{ packed, want string }{
		"gzip":                  {gz, text},
		"padded gzip":           {gz + zeros, text},
		"members among padding": {gz + gz + zeros + gz + "\x00", text + text + text},
		"frames":                {zst + zst, text + text},
		"an empty frame":        {string(pack(".zst", "")), ""},
	} {
		if got, err := unpack([]byte(tc.packed)); got != tc.want || err != nil {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
	if _, err := unpack([]byte(gz + zeros + "more rows")); kindOf(err) != table.BadData {
		t.Errorf("text after the padding: %v", err)
	}
	if _, err := unpack([]byte("\x28\xB5\x2F\xFD\x00\xA8\x01\x00\x00")); kindOf(err) != table.Limit {
		t.Errorf("a window of 2 GB: %v", err)
	}
	if reader, err := gzip.NewReader(strings.NewReader(gz)); err != nil || Compressor("a.csv") != nil {
		t.Errorf("the standard library's reader: %v, %v", reader, err)
	}
}

func TestAStreamCutShortIsDamaged(t *testing.T) {
	for _, extension := range []string{".gz", ".zst"} {
		packed := pack(extension, strings.Repeat(text, 100))
		for size := 4; size < len(packed); size++ {
			if _, err := unpack(packed[:size]); kindOf(err) != table.BadData {
				t.Errorf("%s cut at %d: %v", extension, size, err)
			}
		}
	}
}

// endless reads as whatever the buffer holds.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestAllowance(t *testing.T) {
	for packed, limit := range map[int64]int64{1000: freeBytes, 2 << 20: 2 << 20 * maxRatio} {
		allowance := &Allowance{Packed: func() int64 { return packed }}
		meter := allowance.Meter()
		for range 2 {
			if _, err := io.CopyN(io.Discard, meter(endless{}), limit); err != nil {
				t.Errorf("%d bytes, up to the limit: %v", packed, err)
			}
		}
		if n, err := io.Copy(io.Discard, allowance.Meter()(endless{})); n > 0 || kindOf(err) != table.Limit {
			t.Errorf("%d bytes, in a second stream: %d, %v", packed, n, err)
		}
	}
}

// stored makes a zip of text under a header that may lie.
func stored(header zip.FileHeader) []byte {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	header.CompressedSize64 = uint64(len(text))
	member, _ := w.CreateRaw(&header)
	_, _ = io.WriteString(member, text)
	w.Close()
	return packed.Bytes()
}

func readFirst(packed []byte) (name string, err error) {
	archive, err := OpenZip(bytes.NewReader(packed), int64(len(packed)), "zip file")
	if err != nil || len(archive) == 0 {
		return "", err
	}
	if err := archive.Spend(&Allowance{Packed: func() int64 { return int64(len(packed)) }}); err != nil {
		return "", err
	}
	_, err = io.Copy(io.Discard, archive[0].Open())
	return archive[0].Name, err
}

func TestArchive(t *testing.T) {
	size := uint64(len(text))
	if name, err := readFirst(stored(zip.FileHeader{Name: "\\dir\\s\x81d.csv", UncompressedSize64: size})); name != "dir/süd.csv" || err != nil {
		t.Errorf("a name from DOS: %q, %v", name, err)
	}
	for want, header := range map[string]zip.FileHeader{
		"inflates past the limit, which is 256 MB or else 250 times its size": {Name: "a", UncompressedSize64: 1 << 40},
		"damaged or cut short (zip: not a valid zip file)":                    {Name: "a", UncompressedSize64: 2},
		"damaged or cut short (zip: checksum error)":                          {Name: "a", UncompressedSize64: size, CRC32: 1},
		"protected by a password":                                             {Name: "a", UncompressedSize64: size, Flags: 1},
		"compressed by method 9":                                              {Name: "a", UncompressedSize64: size, Method: 9},
	} {
		if _, err := readFirst(stored(header)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzContainers(f *testing.F) {
	f.Add(pack(".gz", text))
	f.Add(pack(".zst", text))
	f.Add(stored(zip.FileHeader{Name: "a", UncompressedSize64: uint64(len(text))}))
	f.Fuzz(func(t *testing.T, packed []byte) {
		_, err := readFirst(packed)
		if unpack := Decompressor(packed); unpack != nil {
			_, err = io.Copy(io.Discard, io.LimitReader(unpack(bytes.NewReader(packed)), 1<<20))
		}
		if kind := kindOf(err); err != nil && kind != table.BadData && kind != table.Limit {
			t.Fatalf("%s: %v", kind, err)
		}
	})
}
