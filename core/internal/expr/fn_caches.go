package expr

import (
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// cache holds values by key, then by attribute.
type cache struct {
	entries map[string]map[string]value
	kinds   map[string]kind // by attribute
	all     kind
}

// loadCaches reads the literals of a converter's caches.
func (c *compiler) loadCaches(caches map[string]recipe.Cache) error {
	c.caches = make(map[string]cache, len(caches))
	for name, entries := range caches {
		loaded := cache{entries: make(map[string]map[string]value, len(entries)), kinds: map[string]kind{}}
		for key, attributes := range entries {
			values := make(map[string]value, len(attributes))
			for attribute, literal := range attributes {
				n, err := (&parser{text: literal}).all((*parser).expression)
				if err != nil || n.form != formLiteral {
					return table.Errorf(table.BadSetting, "the %q of %q in cache %q is not a literal, such as 'text', 1 or true", attribute, key, name)
				}
				values[attribute] = c.literal(n)
				loaded.kinds[attribute] |= n.literal.kind
				loaded.all |= n.literal.kind
			}
			loaded.entries[key] = values
		}
		c.caches[name], c.cached = loaded, c.cached|loaded.all
	}
	return nil
}

func bindCacheLookup(k call) *mistake {
	caches := k.c.caches
	name, nameVaries := k.text(0, "")
	switch attribute, attributeVaries := k.text(2, ""); {
	case nameVaries != nil:
		k.shape.kinds = k.c.cached
	case attributeVaries != nil:
		k.shape.kinds = caches[name].all
	default:
		k.shape.kinds = caches[name].kinds[attribute]
	}
	k.operation = takingNull(func(m *machine, args []value) value {
		for _, v := range args[:3] {
			if v.is(^kindText) {
				return m.fail(v, notText)
			}
		}
		cache, found := caches[string(m.bytes(args[0]))]
		switch {
		case !found:
			return m.fail(args[0], "is not the name of a cache")
		case args[1].isNull() || args[2].isNull():
			return value{}
		}
		return cache.entries[string(m.bytes(args[1]))][string(m.bytes(args[2]))]
	})
	return nil
}
