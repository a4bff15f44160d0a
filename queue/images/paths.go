package images

import (
	"net/url" //nolint:depguard // it only parses
	"path"
	"slices"
	"strings"
)

// maxDropBytes is longer than any list of files that someone would drop.
const maxDropBytes = 16 << 10

// Paths returns the files that a paste names, if it is nothing but the paths of images.
// Each starts with / or ~/. Terminals write a dropped file's path as it is, quoted, with
// backslashes, or as a file:// address.
//
// A path among other words is left alone, as it is by the agents: it may be part of a log,
// or a file to rename.
func Paths(paste string) []string {
	if len(paste) > maxDropBytes {
		return nil
	}
	var all []string
	for _, line := range strings.FieldsFunc(paste, func(r rune) bool { return r == '\n' || r == '\r' }) {
		paths := imagePaths(shellWords(line))
		if paths == nil {
			paths = imagePaths([]string{strings.TrimSpace(line)})
		}
		if paths == nil {
			return nil
		}
		all = append(all, paths...)
	}
	return all
}

// imagePaths returns the path that each word names, or nil unless all are those of images.
func imagePaths(words []string) []string {
	var paths []string
	for _, word := range words {
		file := withoutScheme(word)
		extension := strings.ToLower(strings.TrimPrefix(path.Ext(file), "."))
		isRooted := strings.HasPrefix(file, "/") || strings.HasPrefix(file, "~/")
		if !isRooted || !slices.Contains(extensions, extension) {
			return nil
		}
		paths = append(paths, file)
	}
	return paths
}

// withoutScheme returns the path in a file:// address of this machine. It returns any
// other word as it is.
func withoutScheme(word string) string {
	address, isAddress := strings.CutPrefix(word, "file://")
	if !isAddress {
		return word
	}
	escaped := strings.TrimPrefix(address, "localhost")
	file, err := url.PathUnescape(escaped)
	if err != nil {
		return escaped
	}
	return file
}

// shellWords splits a line at spaces, and takes out its quotes and backslashes. It expands
// nothing. It returns nil if a quote is left open.
func shellWords(line string) []string {
	const separator = "\x00" // which no path holds
	var unquoted strings.Builder
	var quote rune
	escaped := false
	for _, r := range line {
		switch {
		case escaped:
			unquoted.WriteRune(r)
			escaped = false
		case r == '\\' && quote != '\'':
			escaped = true
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote == 0 && r == ' ':
			unquoted.WriteString(separator)
		default:
			unquoted.WriteRune(r)
		}
	}
	if quote != 0 {
		return nil
	}
	words := strings.Split(unquoted.String(), separator)
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}
