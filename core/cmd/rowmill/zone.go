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
	name = strings.TrimPrefix(name, ":")
	switch _, err := time.LoadLocation(name); {
	case name == "":
		return systemZone()
	case filepath.IsAbs(name):
		return zoneOfFile(name)
	case err != nil:
		return ""
	case !isZone(name):
		return "Local"
	}
	return name
}

// zoneOfFile names the zone of a file of the zone database, or of a link to one.
func zoneOfFile(path string) string {
	link, _ := os.Readlink(path)
	if _, name, _ := strings.Cut(cmp.Or(link, path), "zoneinfo/"); isZone(name) {
		return name
	}
	return "Local"
}

func isZone(name string) bool {
	_, err := parse.LoadZone(name)
	return err == nil
}
