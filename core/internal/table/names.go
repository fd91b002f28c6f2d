package table

import (
	"strconv"
	"strings"
)

// UniqueNames returns the names with an empty one as column_N, N being its
// position from 1, and a repeat as name_2, name_3 and so on. The first use of
// each given name keeps it.
func UniqueNames(names []string) []string {
	unique := make([]string, len(names))
	lastSuffix := make(map[string]int, len(names)) // has every name that is taken
	for i, name := range names {
		if name != "" && lastSuffix[name] == 0 {
			unique[i], lastSuffix[name] = name, 1
		}
	}
	for i, base := range names {
		if unique[i] != "" {
			continue
		}
		if base == "" {
			base = "column_" + strconv.Itoa(i+1)
		}
		name := base
		for lastSuffix[name] != 0 {
			lastSuffix[base]++
			name = base + "_" + strconv.Itoa(lastSuffix[base])
		}
		unique[i], lastSuffix[name] = name, 1
	}
	return unique
}

// Nearest returns the first of the valid words that are closest to word,
// whatever their case, or "" if none is close enough to be what was meant.
func Nearest(word string, valid []string) string {
	const longest = 200 // bounds the quadratic distance
	from := []rune(strings.ToLower(word))
	if len(from) == 0 || len(from) > longest {
		return ""
	}
	nearest, limit := "", min(len(from)/4+1, len(from)-1)
	for _, candidate := range valid {
		to := []rune(strings.ToLower(candidate))
		if max(len(to)-len(from), len(from)-len(to)) > limit {
			continue
		}
		if distance := editDistance(from, to); distance <= limit {
			nearest, limit = candidate, distance-1
		}
	}
	return nearest
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range last {
		last[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			replace := last[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, last[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, last, row = last, row, older
	}
	return last[len(b)]
}
