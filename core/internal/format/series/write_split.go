package series

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// taskBytes is the size up to which small buckets of devices share a task.
const taskBytes = 512 << 10

// cutDevice is a device whose records are dealt by time.
type cutDevice struct {
	key []byte
	// sample is empty if the device makes one chunk group after all.
	sample []byte
}

// openTask starts a task, unless there is one in hand.
func (f *finisher) openTask(device *cutDevice) {
	switch {
	case len(f.task) > 0:
	case device == nil:
		f.task = binary.LittleEndian.AppendUint32(f.task, 0)
	default:
		f.task = append(binary.LittleEndian.AppendUint32(f.task, uint32(len(device.sample))), device.sample...)
		f.task = appendSegmentHead(f.task, device.key, 0)
	}
}

// emit turns a store into tasks. Its buckets are ranges of keys, or else ranges
// of one device's time. A task of such a store is one chunk group.
func (f *finisher) emit(s *store, device *cutDevice) error {
	limit, weight := min(taskBytes, f.groupBytes), int64(0)
	if device != nil {
		limit = f.groupBytes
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
		if b.weight > f.groupBytes {
			err = f.split(s, number, device)
		} else {
			f.openTask(device)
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
	// The rest holds only if all is of one device.
	least, most, size int64
	first             []byte // records, up to the size of a sample
	// kept is the record that stays if all have one time, and base its base.
	kept []byte
	base int64
}

func (f *finisher) survey(s *store, number int, device *cutDevice) (survey, error) {
	v, sampleBytes := survey{least: math.MaxInt64, most: math.MinInt64}, 0
	if device != nil {
		v.key, v.shared = device.key, len(device.key)
	} else if f.layout.compact {
		sampleBytes = int(f.groupBytes / 16)
	}
	err := f.walk(s, number, false, func(r *segmentReader) error {
		if v.key == nil {
			v.key, v.shared = slices.Clone(r.key), len(r.key)
		}
		for i, c := range r.key[:min(len(r.key), v.shared)] {
			if c != v.key[i] {
				v.shared = i
				break
			}
		}
		if v.shared < len(v.key) {
			return nil
		}
		form := f.layout.formOf(v.key)
		v.size += int64(len(r.records))
		for rest := r.records; len(rest) > 0; rest = rest[form.size(rest):] {
			if len(v.first) < sampleBytes {
				v.first = append(v.first, rest[:form.size(rest)]...)
			}
			v.least, v.most = min(v.least, recordTime(rest)), max(v.most, recordTime(rest))
			if v.least == v.most && (v.kept == nil || f.layout.keepLast) {
				v.kept, v.base = append(v.kept[:0], rest[:form.size(rest)]...), r.base
			}
		}
		return nil
	})
	return v, err
}

// split deals a bucket that is too large for a task into a new store: by the
// first byte in which its keys differ (no key is the start of another), or else
// by time. Where a device is cut thus depends on nothing but its records.
func (f *finisher) split(s *store, number int, device *cutDevice) (err error) {
	v, err := f.survey(s, number, device)
	if err != nil {
		return err
	}
	oneDevice := v.shared == len(v.key)
	if oneDevice && device == nil {
		device = (&cutDevice{key: v.key})
		if v.size > f.groupBytes {
			device.sample = append(appendSegmentHead(nil, v.key, len(v.first)), v.first...)
		}
	}
	if oneDevice && v.least == v.most {
		return f.keepOne(s, number, device, v)
	}
	parts := &store{cache: s.cache}
	defer func() { err = cmp.Or(err, parts.close()) }()
	var head []byte
	deal := func(r *segmentReader) error {
		head = appendSegmentHead(head[:0], r.key, len(r.records))
		return parts.put(int(r.key[v.shared]), r.base, len(head)+len(r.records), head, r.records)
	}
	if oneDevice {
		deal = dealByTime(parts, f.layout.formOf(v.key), v)
	}
	if err := f.walk(s, number, true, deal); err != nil {
		return err
	}
	return f.emit(parts, device)
}

func dealByTime(parts *store, form *recordForm, v survey) func(*segmentReader) error {
	shift := uint(max(bits.Len64(uint64(v.most-v.least))-bucketBits, 0))
	bucketOf := func(record []byte) int { return int(uint64(recordTime(record)-v.least) >> shift) }
	var head []byte
	return func(r *segmentReader) error {
		for rest := r.records; len(rest) > 0; {
			number, size := bucketOf(rest), form.size(rest)
			for size < len(rest) && bucketOf(rest[size:]) == number {
				size += form.size(rest[size:])
			}
			head = appendSegmentHead(head[:0], nil, size)
			if err := parts.put(number, r.base, size, head, rest[:size]); err != nil {
				return err
			}
			rest = rest[size:]
		}
		return nil
	}
}

// keepOne settles a bucket whose records all have one device and one time.
func (f *finisher) keepOne(s *store, number int, device *cutDevice, v survey) error {
	if err := f.collect(0, 0); err != nil {
		return err
	}
	form, kept := f.layout.formOf(v.key), v.base+recordRow(v.kept)
	err := f.walk(s, number, true, func(r *segmentReader) error {
		for rest := r.records; len(rest) > 0; rest = rest[form.size(rest):] {
			if row := r.base + recordRow(rest); row != kept {
				f.duplicate(row, kept, v.least)
				f.done++
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	f.openTask(device)
	f.task = append(appendSegmentHead(appendBase(f.task, v.base), nil, len(v.kept)), v.kept...)
	return f.start()
}
