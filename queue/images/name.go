package images

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
)

// MaxBytes is the size of the largest image. In base64, it must still fit in what a
// child can leave unread.
const MaxBytes = 10 << 20

// The reasons for refusing a file.
var (
	ErrTooLarge = errors.New("an image can be at most 10 MiB")
	ErrFormat   = errors.New("it is not a PNG, JPEG, GIF or WebP image")
)

// hashDigits is how much of an image's hash is in its name.
const hashDigits = 16

// extensions are those of the formats that every model takes.
var extensions = []string{"png", "jpg", "jpeg", "gif", "webp"}

// A Name is the file name of an image's copy: a hash, and the extension of its format.
type Name string

// NameOf returns the name for an image, or why it cannot be attached.
func NameOf(data []byte) (Name, error) {
	extension := extensionOf(data)
	switch {
	case extension == "":
		return "", ErrFormat
	case len(data) > MaxBytes:
		return "", ErrTooLarge
	}
	hash := sha256.Sum256(data)
	return Name(hex.EncodeToString(hash[:])[:hashDigits] + "." + extension), nil
}

// Valid reports whether NameOf could have returned n. Such a name is safe in a path and
// in a shell's command.
func (n Name) Valid() bool {
	hash, extension, _ := strings.Cut(string(n), ".")
	isHash := len(hash) == hashDigits && strings.Trim(hash, "0123456789abcdef") == ""
	return isHash && slices.Contains(extensions, extension)
}

// extensionOf knows a format by its first bytes. It returns "" for any other.
func extensionOf(data []byte) string {
	hasAt := func(offset int, signature string) bool {
		return offset <= len(data) && bytes.HasPrefix(data[offset:], []byte(signature))
	}
	switch {
	case hasAt(0, "\x89PNG\r\n\x1a\n"):
		return "png"
	case hasAt(0, "\xff\xd8\xff"):
		return "jpg"
	case hasAt(0, "GIF87a"), hasAt(0, "GIF89a"):
		return "gif"
	case hasAt(0, "RIFF") && hasAt(8, "WEBP"):
		return "webp"
	}
	return ""
}
