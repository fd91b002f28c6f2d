package spill

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// taskBytes is the size up to which small buckets of keys share a task.
const taskBytes = 512 << 10

// cutGroup is a key whose records are dealt by their order.
type cutGroup struct {
	key []byte
	// sample is empty if the group makes one task after all.
	sample []byte
}

// openTask starts a task, unless there is one in hand.
func (f *finisher) openTask(group *cutGroup) {
	switch {
	case len(f.task) > 0:
	case group == nil:
		f.task = binary.LittleEndian.AppendUint32(f.task, 0)
	default:
		f.task = append(binary.LittleEndian.AppendUint32(f.task, uint32(len(group.sample))), group.sample...)
		f.task = appendSegmentHead(f.task, group.key, 0)
	}
}

// emit turns a store into tasks. Its buckets are ranges of keys, or else ranges
// of one key's order.
func (f *finisher) emit(s *store, group *cutGroup) error {
	limit, weight := min(taskBytes, f.GroupBytes), int64(0)
	if group != nil {
		limit = f.GroupBytes
	}
	for number := range s.buckets {
		b := &s.buckets[number]
		if b.size == 0 {
			continue
		}
		weight += b.weight
		if weight > limit {
			if err := f.start(); err != nil {
				return err
			}
			weight = b.weight
		}
		var err error
		if b.weight > f.GroupBytes {
			err = f.split(s, number, group)
		} else {
			f.openTask(group)
			if len(f.task)+int(b.size) > cap(f.task) {
				f.task = slices.Grow(f.task, int(max(b.size, limit)))
			}
			err = s.read(number, true, func(data []byte) error {
				f.task = append(f.task, data...)
				return nil
			})
		}
		if err != nil {
			return err
		}
	}
	return f.start()
}

// walk visits the segments of a bucket.
func (f *finisher) walk(s *store, number int, last bool, visit func(*segmentReader) error) error {
	r := segmentReader{data: f.walked[:0]}
	err := s.read(number, last, func(data []byte) error {
		for r.data = append(r.data, data...); r.next(); {
			if err := visit(&r); err != nil {
				return err
			}
		}
		if r.at > 0 {
			r.data, r.at = append(r.data[:0], r.data[r.at:]...), 0
		}
		return f.ctx.Err()
	})
	f.walked = r.data
	return err
}

// survey is what decides how a bucket is split.
type survey struct {
	key    []byte // the first
	shared int    // how many bytes all keys start with
	// The rest holds only if all is of one key.
	least, most, size int64
	first             []byte // records, up to the size of a sample
	// kept is the record that stays if all have one order, and base its base.
	kept []byte
	base int64
}

func (f *finisher) survey(s *store, number int, group *cutGroup) (survey, error) {
	v, sampleBytes := survey{least: math.MaxInt64, most: math.MinInt64}, 0
	if group != nil {
		v.key, v.shared = group.key, len(group.key)
	} else if f.Samples {
		sampleBytes = int(f.GroupBytes / 16)
	}
	err := f.walk(s, number, false, func(r *segmentReader) error {
		if v.key == nil {
			v.key, v.shared = slices.Clone(r.Key), len(r.Key)
		}
		for i, c := range r.Key[:min(len(r.Key), v.shared)] {
			if c != v.key[i] {
				v.shared = i
				break
			}
		}
		if v.shared < len(v.key) {
			return nil
		}
		form := f.FormOf(v.key)
		v.size += int64(len(r.Records))
		for rest := r.Records; len(rest) > 0; rest = rest[form.Size(rest):] {
			if len(v.first) < sampleBytes {
				v.first = append(v.first, rest[:form.Size(rest)]...)
			}
			v.least, v.most = min(v.least, form.Order(rest)), max(v.most, form.Order(rest))
			if v.least == v.most && (v.kept == nil || f.KeepLast) {
				v.kept, v.base = append(v.kept[:0], rest[:form.Size(rest)]...), r.Base
			}
		}
		return nil
	})
	return v, err
}

// split deals a bucket that is too large for a task into a new store: by the
// first byte in which its keys differ (no key is the start of another), or else
// by order. Where a group is cut thus depends on nothing but its records.
func (f *finisher) split(s *store, number int, group *cutGroup) (err error) {
	v, err := f.survey(s, number, group)
	if err != nil {
		return err
	}
	oneKey := v.shared == len(v.key)
	if oneKey && group == nil {
		group = &cutGroup{key: v.key}
		if v.size > f.GroupBytes {
			group.sample = append(appendSegmentHead(nil, v.key, len(v.first)), v.first...)
		}
	}
	if oneKey && v.least == v.most {
		return f.keepOne(s, number, group, v)
	}
	parts := &store{cache: s.cache}
	defer func() { err = cmp.Or(err, parts.close()) }()
	var head []byte
	deal := func(r *segmentReader) error {
		head = appendSegmentHead(head[:0], r.Key, len(r.Records))
		return parts.put(int(r.Key[v.shared]), r.Base, len(head)+len(r.Records), head, r.Records)
	}
	if oneKey {
		deal = dealByOrder(parts, f.FormOf(v.key), v)
	}
	if err := f.walk(s, number, true, deal); err != nil {
		return err
	}
	return f.emit(parts, group)
}

func dealByOrder(parts *store, form Form, v survey) func(*segmentReader) error {
	shift := uint(max(bits.Len64(uint64(v.most-v.least))-bucketBits, 0))
	bucketOf := func(record []byte) int { return int(uint64(form.Order(record)-v.least) >> shift) }
	var head []byte
	return func(r *segmentReader) error {
		for rest := r.Records; len(rest) > 0; {
			number, size := bucketOf(rest), form.Size(rest)
			for size < len(rest) && bucketOf(rest[size:]) == number {
				size += form.Size(rest[size:])
			}
			head = appendSegmentHead(head[:0], nil, size)
			if err := parts.put(number, r.Base, size, head, rest[:size]); err != nil {
				return err
			}
			rest = rest[size:]
		}
		return nil
	}
}

// keepOne settles a bucket whose records all have one key and one order.
func (f *finisher) keepOne(s *store, number int, group *cutGroup, v survey) error {
	if err := f.collect(0, 0); err != nil {
		return err
	}
	form, kept := f.FormOf(v.key), v.base+Row(v.kept)
	err := f.walk(s, number, true, func(r *segmentReader) error {
		for rest := r.Records; len(rest) > 0; rest = rest[form.Size(rest):] {
			if row := r.Base + Row(rest); row != kept {
				f.Duplicate(row, kept, v.least)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	f.openTask(group)
	f.task = append(appendSegmentHead(appendBase(f.task, v.base), nil, len(v.kept)), v.kept...)
	return f.start()
}
