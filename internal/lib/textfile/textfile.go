// Package textfile reads text as people's editors save it.
package textfile

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the most text that is read.
const MaxBytes = 16 << 20

// Read returns a file's text.
func Read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // it was only read
	return Decode(file, path)
}

// Decode returns the text in r. It is UTF-8, unless a byte order mark says UTF-16.
func Decode(r io.Reader, name string) (string, error) {
	decoder := unicode.BOMOverride(unicode.UTF8.NewDecoder())
	text := transform.NewReader(r, decoder)
	data, err := io.ReadAll(io.LimitReader(text, MaxBytes+1))
	if len(data) > MaxBytes {
		return "", fmt.Errorf("%s holds more than 16 MiB: split it", name)
	}
	return string(data), err
}
