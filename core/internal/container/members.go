package container

import (
	"slices"
	"strings"

	"rowmill/core/internal/table"
)

// IsClutter reports whether the member is hidden, or one that a desktop adds to folders.
func (m Member) IsClutter() bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(m.Name), "/"), func(part string) bool {
		hidden := strings.HasPrefix(part, ".") && strings.Trim(part, ".") != ""
		return hidden || strings.HasPrefix(part, "~$") || part == "__macosx" || part == "thumbs.db" || part == "desktop.ini"
	})
}

// IsProse reports whether the member's name is that of a document for people to read.
func (m Member) IsProse() bool {
	stem, extension := table.SplitName(strings.ToLower(m.Name))
	switch extension {
	case ".md", ".rst", ".doc", ".docx", ".odt", ".ppt", ".pptx":
		return true
	case "", ".txt":
		return strings.Contains(stem, "readme") || slices.Contains([]string{"license", "licence", "copying", "notice", "changelog", "citation"}, stem)
	}
	return false
}
