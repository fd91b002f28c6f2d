package config

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"rowmill/core/internal/config/hocon"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// resourcePaths lists the paths that the sources' resource caches name.
func resourcePaths(sources []source, given *bundle) (paths []string) {
	d, err := define(sources, given)
	if err != nil {
		return nil // Translate reports it
	}
	gather := func(converter *hocon.Value) {
		for _, cache := range converter.Get("caches").Members {
			if path := cache.Get("path"); path != nil {
				paths = append(paths, path.Text)
			}
		}
	}
	for _, converter := range d.converters {
		gather(converter)
		for _, child := range converter.Members {
			gather(child)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// isResource reports whether one of the paths names the file. Folders do not
// count, as the paths are on GeoMesa's class path and not on a disk.
func isResource(name string, paths []string) bool {
	return name != "" && slices.ContainsFunc(paths, func(path string) bool { return table.BaseName(path) == table.BaseName(name) })
}

func (r *reader) caches(v *hocon.Value) (caches map[string]recipe.Cache) {
	for name, cache := range r.optional(v, "caches", hocon.Object).Members {
		if caches == nil {
			caches = map[string]recipe.Cache{}
		}
		kind := r.required(cache, "type", hocon.String)
		switch strings.ToLower(kind.Text) {
		case "simple":
			caches[name] = r.simpleCache(cache)
		case "resource":
			caches[name] = r.resourceCache(cache)
		case "redis":
			r.fail(fault(kind.Place, "export it as CSV and use a resource cache", "Redis caches are not supported, since they need a server"))
		default:
			r.fail(unknown(kind.Place, "cache type", kind.Text, []string{"simple", "resource"}))
		}
		if r.err != nil {
			break
		}
	}
	return caches
}

func (r *reader) simpleCache(v *hocon.Value) recipe.Cache {
	r.checkKeys(v, "type", "data")
	cache := recipe.Cache{}
	for key, entry := range r.required(v, "data", hocon.Object).Members {
		cache[key] = map[string]string{}
		r.spend(entry.Place, len(key))
		for attribute, value := range r.as(entry, hocon.Object, "an entry of a cache").Members {
			if value.Kind == hocon.List || value.Kind == hocon.Object {
				r.fail(value.Errorf("a value in a cache must be text, a number or a boolean"))
			}
			cache[key][attribute] = literal(value)
			r.spend(value.Place, len(value.Text))
		}
	}
	return cache
}

// literal writes a value in the expression language, in the Java type that
// Typesafe Config gives it: a whole number is an int or a long, even 2.0.
func literal(v *hocon.Value) string {
	if v.Kind == hocon.Bool {
		return v.Text
	}
	number, err := strconv.ParseFloat(v.Text, 64)
	if v.Kind != hocon.Number || err != nil {
		return quoteLiteral(v.Text)
	}
	whole, err := strconv.ParseInt(v.Text, 10, 64)
	if err != nil {
		if number != math.Trunc(number) {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
		if math.Abs(number) >= 1<<63 {
			return strconv.FormatFloat(number, 'f', 1, 64)
		}
		whole = int64(number)
	}
	if whole != int64(int32(whole)) {
		return strconv.FormatInt(whole, 10) + "L"
	}
	return strconv.FormatInt(whole, 10)
}

func quoteLiteral(text string) string {
	quoted := []byte{'\''}
	for _, c := range []byte(text) {
		switch {
		case c == '\'' || c == '\\':
			quoted = append(quoted, '\\', c)
		case c < ' ':
			quoted = fmt.Appendf(quoted, `\u%04x`, c)
		default:
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '\''))
}

func (r *reader) resourceCache(v *hocon.Value) recipe.Cache {
	r.checkKeys(v, "type", "path", "id-field", "columns")
	path, id := r.required(v, "path", hocon.String), r.required(v, "id-field", hocon.String)
	var columns []string
	for _, column := range r.items(r.required(v, "columns", hocon.List), hocon.String, "columns") {
		columns = append(columns, column.Text)
	}
	key := slices.Index(columns, id.Text)
	if key < 0 {
		r.fail(unknown(id.Place, "column", id.Text, columns))
	}
	i := slices.IndexFunc(r.Resources, func(file File) bool { return isResource(file.Name, []string{path.Text}) })
	if i < 0 {
		r.fail(fault(path.Place, "add that file as one more configuration", "the cache needs the file %q", table.BaseName(path.Text)))
	}
	if r.err != nil || !r.spend(path.Place, len(r.Resources[i].Text)) {
		return nil
	}
	cache, err := readResource(r.Resources[i], columns, key)
	r.fail(err)
	return cache
}

// readResource reads a CSV that has no header.
func readResource(file File, columns []string, key int) (recipe.Cache, error) {
	s, err := decode(file)
	if err != nil {
		return nil, err
	}
	records := csv.NewReader(strings.NewReader(s.text))
	records.FieldsPerRecord = -1
	cache := recipe.Cache{}
	for {
		record, err := records.Read()
		if errors.Is(err, io.EOF) {
			return cache, nil
		}
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fault(s.line(broken.StartLine), "quote the whole value, and double the quotes inside it", "%v", broken.Err)
		}
		if len(record) < len(columns) {
			line, _ := records.FieldPos(0)
			return nil, s.line(line).Errorf("this row has %d of the cache's %d columns", len(record), len(columns))
		}
		entry := make(map[string]string, len(columns))
		for i, column := range columns {
			entry[column] = quoteLiteral(record[i])
		}
		cache[record[key]] = entry
	}
}
