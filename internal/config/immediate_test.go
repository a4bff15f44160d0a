package config

import (
	"slices"
	"strings"
	"testing"
)

func TestImmediateCommandsReplaceOneAgentsList(t *testing.T) {
	c, m := parse("[immediate_commands]\nclaude = ['/mine']\npi = []\n")
	if m != nil {
		t.Fatal(m.message)
	}
	for name, want := range map[string][]string{"claude": {"/mine"}, "pi": nil, "gemini": {"/about", "/stats", "/vim"}} {
		p, err := c.Catalog().Named(name)
		if err != nil || !slices.Equal(p.Immediate, want) {
			t.Errorf("%s has %q, %v", name, p.Immediate, err)
		}
	}
}

func TestAMistakeInImmediateCommandsGetsAdvice(t *testing.T) {
	for text, advice := range map[string]string{
		"[immediate_commands]\nclaud = []":           "use one of claude",
		"[immediate_commands]\nclaude = ['cost']":    `claude = ["/btw", "/cost"]`,
		"[immediate_commands]\nclaude = '/cost'":     `claude = ["/btw", "/cost"]`,
		"immediate_commands = ['/cost']":             "under [immediate_commands]",
		"[immediate]\nclaude = ['/cost']":            "write [immediate_commands]",
		"[immediate_commands]\nclaude = ['/a opus']": `claude = ["/btw", "/cost"]`,
	} {
		if _, m := parse(text); m == nil || !strings.Contains(m.message, advice) {
			t.Errorf("%q: %+v", text, m)
		}
	}
}
