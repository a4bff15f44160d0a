package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"lineup/internal/lib/glyph"
)

// show prints a value as JSON if --json is set, and otherwise with format.
func show[T any](c *cli.Context, value T, format func(io.Writer, T)) error {
	if c.Bool("json") {
		encoder := json.NewEncoder(c.App.Writer)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	var out strings.Builder
	format(&out, value)
	return write(c, out.String())
}

func write(c *cli.Context, text string) error {
	_, err := io.WriteString(c.App.Writer, text)
	return err
}

// printLine adds one line to what show prints.
func printLine(w io.Writer, line string) {
	_, _ = fmt.Fprintln(w, fit(os.Stdout, line)) // w is show's buffer
}

// fit makes a line safe to print and, if file is a terminal, cuts it to the width.
func fit(file *os.File, line string) string {
	line = glyph.Inert(line)
	cols, _, err := term.GetSize(int(file.Fd()))
	if err != nil || cols <= 0 {
		return line
	}
	return glyph.Cut(line, cols-1, "...")
}
