package main

import (
	"encoding/binary"
	"errors"
	"slices"
	"strconv"

	"github.com/evanw/esbuild/pkg/api"
)

// edge writes the Cloudflare Worker.
func (b *builder) edge() error {
	wasm, err := b.wasm()
	if err != nil {
		return err
	}
	wasm, pages, err := importMemory(wasm)
	if err != nil {
		return err
	}
	script, err := bundle("wasm/edge/worker.ts", api.BuildOptions{
		Format: api.FormatESModule, External: []string{"*.wasm"},
		Define: map[string]string{"INITIAL_PAGES": strconv.FormatUint(pages, 10)},
	})
	if err != nil {
		return err
	}
	return b.writeFolder("edge", map[string][]byte{"worker.js": script, "rowmill.wasm": wasm})
}

// importMemory makes a module take its memory as the import env.memory, so that
// the Worker can cap it and use it again. No index changes, and so no code does.
// It also returns the least size of that memory, in pages.
func importMemory(module []byte) (changed []byte, pages uint64, err error) {
	const header, importSection, memorySection = 8, 2, 5
	type section struct {
		id   byte
		body []byte
	}
	var sections []section
	var limits []byte
	for rest := module[header:]; len(rest) > 0; {
		size, n := binary.Uvarint(rest[1:])
		s := section{rest[0], rest[1+n:][:size]}
		rest = rest[1+n+int(size):]
		if s.id == memorySection {
			limits = s.body[1:] // after the count, which is 1
		} else {
			sections = append(sections, s)
		}
	}
	imports := slices.IndexFunc(sections, func(s section) bool { return s.id == importSection })
	if imports < 0 || len(limits) < 2 {
		return nil, 0, errors.New("the module has no imports or no memory of its own")
	}
	count, n := binary.Uvarint(sections[imports].body)
	sections[imports].body = slices.Concat(binary.AppendUvarint(nil, count+1), sections[imports].body[n:], []byte("\x03env\x06memory\x02"), limits)

	changed = slices.Clone(module[:header])
	for _, s := range sections {
		changed = append(binary.AppendUvarint(append(changed, s.id), uint64(len(s.body))), s.body...)
	}
	pages, _ = binary.Uvarint(limits[1:]) // after the flag that says whether there is a maximum
	return changed, pages, nil
}
