package images

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

const first, second Name = "0123456789abcdef.png", "fedcba9876543210.jpg"

func TestPathsAreReadAsTerminalsDropThem(t *testing.T) {
	for paste, want := range map[string][]string{
		"/tmp/a.png":                          {"/tmp/a.png"},
		"~/a.JPEG ":                           {"~/a.JPEG"},
		`/tmp/my\ shot\ \(1\).png `:           {"/tmp/my shot (1).png"},
		`'/tmp/it'\''s here.gif' `:            {"/tmp/it's here.gif"},
		`"/tmp/my shot.webp"`:                 {"/tmp/my shot.webp"},
		"/tmp/it's my shot.png":               {"/tmp/it's my shot.png"},
		"/tmp/at\\ 9.41\u202fAM.png":          {"/tmp/at 9.41\u202fAM.png"},
		"file:///tmp/my%20shot.png\r\n":       {"/tmp/my shot.png"},
		"file://localhost/tmp/100%.png":       {"/tmp/100%.png"},
		"'/tmp/a b.png' /tmp/c.jpg\r/d/e.png": {"/tmp/a b.png", "/tmp/c.jpg", "/d/e.png"},
		"/tmp/$(date).png":                    {"/tmp/$(date).png"},

		"":                          nil,
		"a.png":                     nil,
		"/tmp/a.txt":                nil,
		"rename /tmp/a.png":         nil,
		"/tmp/a.png is too large":   nil,
		"/tmp/a.png\n/tmp/b.txt":    nil,
		"file://other/tmp/a.png":    nil,
		"https://example.com/a.png": nil,
	} {
		if got := Paths(paste); !slices.Equal(got, want) {
			t.Errorf("%q gave %q, not %q", paste, got, want)
		}
	}
}

func TestAnImageIsNamedAfterItsContents(t *testing.T) {
	for data, extension := range map[string]string{
		"\x89PNG\r\n\x1a\n": ".png", "\xff\xd8\xff": ".jpg", "GIF89a": ".gif", "RIFF1234WEBP": ".webp",
	} {
		name, err := NameOf([]byte(data))
		other, _ := NameOf([]byte(data + "more"))
		if err != nil || !name.Valid() || !strings.HasSuffix(string(name), extension) || name == other {
			t.Errorf("%q is named %q, and another %q: %v", data, name, other, err)
		}
	}
	for data, want := range map[string]error{
		"": ErrFormat, "RIFF1234WAVE": ErrFormat, "GIF89a" + strings.Repeat("x", MaxBytes): ErrTooLarge,
	} {
		if _, err := NameOf([]byte(data)); !errors.Is(err, want) {
			t.Errorf("%.12q gave %v, not %v", data, err, want)
		}
	}
}

func TestOnlyWholeMarksWithSafeNamesCount(t *testing.T) {
	others := " {{image:../../etc/x.png}} {{image:0123456789abcdef.sh}} {{image:0123456789abcdef.png {{image:"
	text := second.Mark() + others + first.Mark() + second.Mark()
	if got := In(text); !slices.Equal(got, []Name{second, first}) {
		t.Errorf("the images are %q", got)
	}
	if got := Labelled(text); got != "[Image 1]"+others+"[Image 2][Image 1]" {
		t.Errorf("it shows as %q", got)
	}
}

func TestRetypedLabelsKeepTheirImages(t *testing.T) {
	both := first.Mark() + second.Mark()
	for _, c := range []struct{ text, old, want string }{
		{"only [Image 2], [Image 3]", both, "only " + second.Mark() + ", [Image 3]"},
		{"[Image 2]" + first.Mark(), both, "[Image 2]" + first.Mark()},
		{"[Image 1]", "[Image 1] was only words" + both, "[Image 1]"},
	} {
		if got := Relink(c.text, c.old); got != c.want {
			t.Errorf("%q after %q became %q", c.text, c.old, got)
		}
	}
}
