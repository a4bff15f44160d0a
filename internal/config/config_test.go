package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
)

func load(t *testing.T, text string) (Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const text = "auto_queue = false\nnotify_command = \"tell 'a b'\"\n\n[keys]\nopen = ['Ctrl-Q', 'f2']\n[agents.'repl.3']\nready = '> '\n"
	want, err := load(t, text)
	if err != nil || want.AutoQueue || !slices.Equal(want.Keys[keymap.Open], []keys.Chord{"ctrl+q", "f2"}) ||
		!slices.Equal(want.NotifyCommand, []string{"tell", "a b"}) || want.Catalog().Names()[0] != "repl.3" {
		t.Fatalf("%+v, %v", want, err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSpace(text), utf16} {
		if got, err := load(t, saved); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v, %v", saved, got, err)
		}
	}
}

func TestAMistakeNamesTheFileTheLineAndTheFix(t *testing.T) {
	for text, want := range map[string]string{
		"\nauto_queu = true":                  ":2: .*write auto_queue",
		"[keys]\npanel = false":               ":2: .*write panel, above the first",
		"open = 'f2'":                         `:1: .*write open, under \[keys\]`,
		"log =\u00a0true":                     ":1: .*no-break space",
		"panel = 'no'":                        ":1: .*true or false",
		"panel_height = 1":                    ":1: .*from 2 to 100",
		"queue_word = 'later'":                ":1: .*a slash and one word",
		"queue_word = '/gate'":                ":1: .*other than gate",
		"notify = 'loud'":                     `:1: .*"bell"`,
		"log = true\nlog = false":             ":2: ",
		"[keys]\nopen = \"ctrl+\\\"":          ":2: .*in quotes",
		"[keys]\nopen = 'hyper+q'":            ":2: .*is not a key",
		"[keys]\nopen = 'q'":                  ":2: .*could no longer be typed",
		"[keys]\n\nrow_edit = 'd'":            ":3: .*also the key of row_delete",
		"[agents.x]\nbusy = 'a'":              ":1: .*add ready",
		"[agents.x]\nready = '('":             ":2: .*missing closing",
		"[agents.x]\nredy = '>'":              `:2: .*write ready, under \[agents.x\]`,
		"[agents.'x; rm -rf']\nready = '>>>'": ":1: .*cannot name an agent",
	} {
		if _, err := load(t, text); err == nil || !regexp.MustCompile(`config\.toml`+want).MatchString(err.Error()) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestNoFileIsNeededUnlessOneIsNamed(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	if c, err := Load(""); err != nil || !reflect.DeepEqual(c, Default()) {
		t.Errorf("%+v, %v", c, err)
	}
	if _, err := Load(Path()); err == nil {
		t.Error("a named file may be missing")
	}
}

func TestTheDocumentedDefaultsAreTheDefaults(t *testing.T) {
	page, err := os.ReadFile("../../docs/config.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```toml\n")
	example, _, _ = strings.Cut(example, "```")
	c, err := load(t, example)
	if c.NotifyCommand = nil; err != nil || !reflect.DeepEqual(c, Default()) {
		t.Errorf("%+v, %v", c, err)
	}
	for name := range c.setters() {
		if !strings.Contains("\n"+example, "\n"+strings.TrimPrefix(name, "keys.")+" ") {
			t.Errorf("%s is not documented", name)
		}
	}
}
