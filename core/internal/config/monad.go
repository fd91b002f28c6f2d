package config

import (
	"cmp"
	"slices"
	"strings"

	"rowmill/core/internal/config/hocon"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

var (
	monadKeys     = []string{"delimiter", "headers"}
	monadSettings = []string{"path", "format", "Format", "delimited_format", "compression"}
)

// isMonad accepts no key that Monad lacks, since a record of data may have a
// "delimiter" or "headers" too.
func isMonad(root *hocon.Value) bool {
	switch {
	case root.Get("config", "delimited_format") != nil:
		return root.Get("component") != nil || len(root.Keys) == 1
	case root.Get("delimited_format").Is(hocon.Object):
		return allNear(root.Keys, monadSettings)
	}
	return allNear(root.Keys, monadKeys) && slices.ContainsFunc(root.Keys, func(key string) bool {
		return table.Nearest(key, monadKeys) == "delimiter" && root.Get(key).Is(hocon.String)
	})
}

func (t *translation) monad(s source) (out recipe.Recipe, err error) {
	format, err := s.tree()
	if err != nil {
		return out, err
	}
	r := reader{translation: t}
	if hasAny(format, "component", "config") {
		format = r.required(format, "config", hocon.Object)
	}
	if hasAny(format, monadSettings...) {
		r.monadComponent(format)
		format = r.required(format, "delimited_format", hocon.Object)
	}
	r.checkKeys(format, monadKeys...)
	out.Output.Format = "csv"
	delimiter := r.required(format, "delimiter", hocon.String)
	r.fail(set(&out, delimiter.Place, "delimiter", "out-delimiter", delimiter.Text))
	for _, header := range r.items(format.Get("headers"), hocon.String, "headers") {
		if header.Joined {
			r.fail(fault(header.Place, "put a comma between them", "the headers in %q run together", header.Text))
		}
		out.Select = append(out.Select, header.Text)
	}
	if out.Select != nil {
		out.FillMissing = new(true)
	} else {
		out.SortColumns = new(true)
	}
	return out, r.err
}

// monadComponent reads what stands beside delimited_format.
func (r *reader) monadComponent(settings *hocon.Value) {
	if v := cmp.Or(settings.Get("format"), settings.Get("Format")); v != nil && !strings.EqualFold(v.Text, "delimited") {
		r.fail(fault(v.Place, `only "delimited" is`, "the format %q is not supported", v.Text))
	}
	if v := settings.Get("compression"); v != nil && v.Text != "" && !strings.EqualFold(v.Text, "none") {
		r.fail(fault(v.Place, "remove it, and compress the result", "compression is not supported in a configuration"))
	}
	if v := settings.Get("path"); v != nil {
		r.state(v.Place, "", "the path %q is ignored: a configuration never chooses where files are written", v.Text)
	}
	r.checkKeys(settings, monadSettings...)
}
