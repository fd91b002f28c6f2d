package recipe

import (
	"maps"
	"reflect"

	"rowmill/core/internal/table"
)

// Merge returns base with all that over sets: maps merge by key, and anything
// else, a list or a Converter too, is replaced. A type in over displaces those
// of the SameName in base. The result shares no memory with either.
func Merge(base, over Recipe) Recipe {
	base = clone(base)
	displace(base.Types, over.Types)
	for file, types := range over.FileTypes {
		displace(base.FileTypes[file], types)
	}
	merge(reflect.ValueOf(&base).Elem(), reflect.ValueOf(over))
	return base
}

func displace(types, over map[string]string) {
	named := make(map[string]bool, len(over))
	for name := range over {
		named[table.NameKey(name)] = true
	}
	maps.DeleteFunc(types, func(name, _ string) bool { return named[table.NameKey(name)] })
}

func clone[T any](value T) (copied T) {
	merge(reflect.ValueOf(&copied).Elem(), reflect.ValueOf(value))
	return copied
}

// merge copies, deeply, what is set and exported in from.
func merge(into, from reflect.Value) {
	if from.IsZero() {
		return
	}
	switch from.Kind() {
	case reflect.Struct:
		for i := range from.NumField() {
			if field := into.Field(i); field.CanSet() {
				merge(field, from.Field(i))
			}
		}
	case reflect.Pointer:
		into.Set(reflect.New(from.Type().Elem()))
		merge(into.Elem(), from.Elem())
	case reflect.Slice:
		into.Set(reflect.MakeSlice(from.Type(), from.Len(), from.Len()))
		for i := range from.Len() {
			merge(into.Index(i), from.Index(i))
		}
	case reflect.Map:
		if into.IsNil() {
			into.Set(reflect.MakeMap(from.Type()))
		}
		for entry := from.MapRange(); entry.Next(); {
			value := reflect.New(from.Type().Elem()).Elem()
			if old := into.MapIndex(entry.Key()); old.Kind() == reflect.Map {
				value.Set(old)
			}
			merge(value, entry.Value())
			into.SetMapIndex(entry.Key(), value)
		}
	default:
		into.Set(from)
	}
}
