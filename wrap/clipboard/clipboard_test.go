package clipboard

import (
	"os"
	"path/filepath"
	"testing"

	"lineup/queue/images"
)

// onWayland makes a script the only clipboard tool that can be found.
func onWayland(t *testing.T, types, paste string) {
	t.Helper()
	dir := t.TempDir()
	script := "#!/bin/sh\nPATH=/usr/bin:/bin\nif [ $1 = --list-types ]; then echo " + types + "; else " + paste + "; fi\n"
	if err := os.WriteFile(filepath.Join(dir, "wl-paste"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	t.Setenv("WAYLAND_DISPLAY", "made-up")
}

func TestTheBestTypeOnOfferIsRead(t *testing.T) {
	for offered, want := range map[string]string{
		"text/html image/gif image/png": "image/png",
		"image/jpeg":                    "image/jpeg",
		"text/plain":                    "",
	} {
		onWayland(t, offered, `printf %s "$3"`)
		if got := string(Image(t.Context())); got != want {
			t.Errorf("of %q, it read %q", offered, got)
		}
	}
}

func TestReadingStopsOnceAnImageIsTooLarge(t *testing.T) {
	onWayland(t, "image/png", "exec yes")
	if size := len(Image(t.Context())); size <= images.MaxBytes || size > maxOutput {
		t.Errorf("it read %d bytes", size)
	}
}

func TestAppleScriptsDataIsDecoded(t *testing.T) {
	if got := string(parseAppleData([]byte("«data PNGf89504E47»\n"))); got != "\x89PNG" {
		t.Errorf("it read %q", got)
	}
}
