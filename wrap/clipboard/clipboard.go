// Package clipboard reads the image on the system's clipboard, through osascript, wl-paste
// or xclip.
package clipboard

import (
	"bytes"
	"context"
	"encoding/hex"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"lineup/queue/images"
)

// maxOutput is enough to tell that an image is too large, even in hexadecimal.
const maxOutput = 2*images.MaxBytes + 1024

// types are the formats to ask for, best first.
var types = []string{"image/png", "image/jpeg", "image/webp", "image/gif"}

// A tool has two command lines. The first lists the clipboard's types, and the second
// prints the type that is added to it.
type tool struct {
	// display is the variable that names the server that it asks.
	display    string
	list, read []string
}

var tools = []tool{
	{"WAYLAND_DISPLAY", []string{"wl-paste", "--list-types"}, []string{"wl-paste", "--no-newline", "--type"}},
	{"DISPLAY", []string{"xclip", "-selection", "clipboard", "-o", "-t", "TARGETS"}, []string{"xclip", "-selection", "clipboard", "-o", "-t"}},
}

// Image returns the clipboard's image, or only the start of one that is far too large. It
// returns nil if there is none, or no way to read it.
func Image(ctx context.Context) []byte {
	for _, t := range tools {
		if image := t.image(ctx); image != nil {
			return image
		}
	}
	if runtime.GOOS == "darwin" {
		return parseAppleData(output(ctx, "osascript", "-e", "the clipboard as «class PNGf»"))
	}
	return nil
}

func (t tool) image(ctx context.Context) []byte {
	if os.Getenv(t.display) == "" {
		return nil
	}
	offered := strings.Fields(string(output(ctx, t.list...)))
	for _, kind := range types {
		if slices.Contains(offered, kind) {
			return output(ctx, append(slices.Clone(t.read), kind)...)
		}
	}
	return nil
}

// parseAppleData reads what AppleScript prints for data, such as «data PNGf89504E47».
func parseAppleData(text []byte) []byte {
	_, digits, _ := bytes.Cut(text, []byte("data PNGf"))
	data, _ := hex.AppendDecode(nil, digits) // it stops at the closing mark
	return data
}

// output returns what a command prints, up to maxOutput, or nil if it fails.
func output(ctx context.Context, args ...string) []byte {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return nil
	}
	if err := cmd.Start(); err != nil {
		return nil
	}
	printed, _ := io.ReadAll(io.LimitReader(pipe, maxOutput))
	cutShort := len(printed) == maxOutput
	if cutShort {
		stop()
	}
	err = cmd.Wait()
	if err != nil && !cutShort {
		return nil
	}
	return printed
}
