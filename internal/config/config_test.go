package config

import (
	"os"
	"os/user"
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

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, text string) (Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return Load(path)
}

func expectConfig(t *testing.T, text string, want Config) {
	t.Helper()
	got, err := load(t, text)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%q: %+v, %v", text, got, err)
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const text = "auto_queue = false\nnotify_command = \"tell 'a b'\"\n\n[keys]\nopen = ['Ctrl-Q', 'f2']\n[agents.'repl.3']\nready = '> '\n"
	want, err := load(t, text)
	must(t, err)
	hasKeys := slices.Equal(want.Keys[keymap.Open], []keys.Chord{"ctrl+q", "f2"})
	hasCommand := slices.Equal(want.NotifyCommand, []string{"tell", "a b"})
	if want.AutoQueue || !hasKeys || !hasCommand || want.Catalog().Names()[0] != "repl.3" {
		t.Fatalf("%+v", want)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	must(t, err)
	for _, saved := range []string{"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSpace(text), utf16} {
		expectConfig(t, saved, want)
	}
}

func TestTheOtherFormsOfASetting(t *testing.T) {
	want := Default()
	want.QueueWord = ""
	want.Notify = "off"
	want.Keys[keymap.Switch] = nil
	want.Keys[keymap.Up] = []keys.Chord{"j"}
	want.Keys[keymap.Down] = []keys.Chord{"k"}
	expectConfig(t, "queue_word = false\nnotify = false\nkeys = {switch = [], row_up = 'j', row_down = 'k'}", want)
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
		"log = true\n\npanel_height = 'x'":    ":3: panel_height: .*from 2 to 100",
		"notify_command = ['a']":              ":1: .*one command in quotes",
		"queue_word = true":                   ":1: .*a slash and one word",
		"notify = ['bell']":                   `:1: .*"bell"`,
		"keys = 3":                            `:1: .*write \[keys\]`,
		"\n[key]\nopen = 'f2'":                `:2: .*the tables are \[keys\]`,
		"[keys]\nopen = [\n'f2',\n3]":         ":2: .*a key in quotes",
		"[keys]\nnothing_like_it = 'f2'":      ":2: .*use one of open, ",
		"[agents.x]\n\nready = 1":             ":3: agents.x.ready: .*regular expression",
		"[agents.x]\nready = ''":              ":2: .*regular expression",
		"\nagents.x = {ready = '>', y = 'z'}": `:2: there is no setting`,
		"[agents.x]\nlike = 'clod'":           `:2: agents.x.like: .*use one of claude`,
		"[agents.x]\nmarkers = '>'":           `:2: agents.x.markers: .*a list`,
		"[agents.x]\nmarkers = [' ']":         `:2: agents.x.markers: .*not blank`,
		"[agents.pi]\nindent = -1":            `:2: agents.pi.indent: .*from 0 to`,
		"[agents.pi]\nsubmit = 'f5'":          `:2: agents.pi.submit: .*cannot send "f5"`,
		"[agents.pi]\ncancel = ''":            `:2: agents.pi.cancel: .*one or more keys`,
		"[agents.pi]\njobs = 'running'":       `:2: agents.pi.jobs: .*a group`,
		"[agents.pi]\nnew_command = 'new'":    `:2: agents.pi.new_command: .*slash command`,
		"[agents.pi]\nidle_title = 'x'":       `:1: .*add busy`,
		"[agents.pi]\nmarker = ['>']":         `:2: .*write markers, under`,
		"[agents.x]\nready = '>'\nindent = 2": `:3: agents.x.indent: .*remove one`,
		"[agents]\nready = '>'":               `:2: .*write \[agents.NAME\]`,
	} {
		_, err := load(t, text)
		if err == nil || !regexp.MustCompile(`config\.toml`+want).MatchString(err.Error()) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestNoFileIsNeededUnlessOneIsNamed(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	c, err := Load("")
	if err != nil || !reflect.DeepEqual(c, Default()) {
		t.Errorf("%+v, %v", c, err)
	}
	_, err = Load(Path())
	if err == nil {
		t.Error("a named file may be missing")
	}
}

func TestWithoutHOMETheFileIsInTheAccountsHome(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", "")
	for _, home := range []string{"", "."} {
		t.Setenv("HOME", home)
		want := ""
		account, err := user.Current()
		if err == nil {
			want = filepath.Join(account.HomeDir, ".config/lineup/config.toml")
		}
		if Path() != want {
			t.Errorf("HOME=%q: the path is %q, want %q", home, Path(), want)
		}
	}
}

func TestTheDocumentedDefaultsAreTheDefaults(t *testing.T) {
	page, err := os.ReadFile("../../docs/config.md")
	must(t, err)
	_, example, _ := strings.Cut(string(page), "```toml\n")
	example, _, _ = strings.Cut(example, "```")
	expectConfig(t, example, Default())
	for _, s := range settings("agents") {
		if s.table != "agents" && !strings.Contains("\n"+example, "\n"+s.name+" ") {
			t.Errorf("%s is not documented", s.name)
		}
	}
}

func TestEverySettingHasAHint(t *testing.T) {
	for field := range reflect.TypeFor[file]().Fields() {
		name := field.Tag.Get("toml")
		if hintFor([]string{name}) == "" {
			t.Errorf("%s has no hint", name)
		}
	}
}
