package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"rowmill/core/internal/table/parse"
)

// deviceZone returns the IANA name of the device's time zone, or "Local" if it
// has none. It is empty for a TZ such as JST-9, which Go would take for UTC, so
// that a time without a zone becomes a question.
func deviceZone() string {
	name, set := os.LookupEnv("TZ")
	if set && name == "" {
		return "UTC"
	}
	name = cmp.Or(strings.TrimPrefix(name, ":"), "/etc/localtime")
	if filepath.IsAbs(name) || !set {
		link, _ := os.Readlink(name)
		_, name, _ = strings.Cut(cmp.Or(link, name), "zoneinfo/")
	} else if _, err := time.LoadLocation(name); err != nil {
		return ""
	}
	if _, err := parse.LoadZone(name); err != nil {
		return "Local"
	}
	return name
}
