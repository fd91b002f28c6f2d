package config

import (
	"slices"
	"strconv"

	"rowmill/core/internal/config/hocon"
	"rowmill/core/internal/table"
)

// reader takes typed values from a HOCON tree and keeps the first fault, so
// that a definition reads straight through. After a fault its results are
// zero or partial, and are thrown away.
type reader struct {
	*translation
	spent int // roughly in bytes
	err   error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// spend bounds the work that a composite can multiply by naming one part many
// times, or a long key by having many under it. It reports whether to go on.
func (r *reader) spend(at place, size int) bool {
	r.spent += 16 + size
	if r.spent > 8*table.MaxConfigBytes && r.err == nil {
		r.err = at.Locate(table.Errorf(table.Limit, "the configuration has too many values"))
	}
	return r.err == nil
}

var kindNames = map[hocon.Kind]string{hocon.String: "text", hocon.List: "a list", hocon.Object: "an object"}

// as returns v if it is of the kind. Numbers and booleans pass for text.
func (r *reader) as(v *hocon.Value, kind hocon.Kind, what string) *hocon.Value {
	if v == nil || v.Kind == kind || kind == hocon.String && (v.Kind == hocon.Number || v.Kind == hocon.Bool) {
		return v
	}
	r.fail(v.Errorf("%s must be %s", what, kindNames[kind]))
	return nil
}

// optional returns an object's member, or nil.
func (r *reader) optional(object *hocon.Value, key string, kind hocon.Kind) *hocon.Value {
	return r.as(object.Get(key), kind, key)
}

// required returns an object's member, or after a fault an empty value.
func (r *reader) required(object *hocon.Value, key string, kind hocon.Kind) *hocon.Value {
	if v := r.optional(object, key, kind); v != nil {
		return v
	}
	r.fail(object.Errorf("%s is missing", key))
	return &hocon.Value{Place: object.Place, Kind: kind}
}

// items returns the members of a list, which may be nil.
func (r *reader) items(list *hocon.Value, kind hocon.Kind, what string) (items []*hocon.Value) {
	list = r.as(list, hocon.List, what)
	if list == nil {
		return nil
	}
	for _, item := range list.Items {
		if r.spend(item.Place, len(item.Text)) && r.as(item, kind, "each item of "+what) != nil {
			items = append(items, item)
		}
	}
	return items
}

func (r *reader) count(object *hocon.Value, key string) int {
	v := r.required(object, key, hocon.String)
	n, err := strconv.ParseUint(v.Text, 10, 31)
	if err != nil {
		r.fail(v.Errorf("%s must be a whole number, from 0", key))
	}
	return int(n)
}

// checkKeys refuses what looks like a slip for a key that is absent. Other
// unknown keys are stated and passed over, as their own programs pass over them.
func (r *reader) checkKeys(object *hocon.Value, valid ...string) {
	for key, v := range object.Members {
		if !r.spend(v.Place, len(key)) || slices.Contains(valid, key) {
			continue
		}
		if nearest := table.Nearest(key, valid); nearest != "" && object.Get(nearest) == nil {
			r.fail(unknown(v.Place, "key", key, valid))
		}
		r.state(v.Place, "", "the key %q is ignored", key)
	}
}

// flatten visits the values under an object, with their dotted paths.
func (r *reader) flatten(object *hocon.Value, prefix string, visit func(path string, v *hocon.Value)) {
	for key, v := range object.Members {
		if !r.spend(v.Place, len(prefix)+len(key)) {
			return
		}
		if v.Kind == hocon.Object {
			r.flatten(v, prefix+key+".", visit)
		} else {
			visit(prefix+key, v)
		}
	}
}
