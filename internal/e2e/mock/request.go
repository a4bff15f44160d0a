package mock

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// A request has the fields of all four protocols.
type request struct {
	Messages, Input, Contents []message
	Tools                     []tool
	Stream                    bool
	Text                      struct{ Format json.RawMessage }
}

type message struct {
	Role, Type     string
	Content, Parts parts
	Tools          []tool
}

type parts []part

type part struct {
	Type, Text       string
	FunctionResponse json.RawMessage
	picture
}

// UnmarshalJSON also takes a bare string.
func (p *parts) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*p = parts{{}}
		return json.Unmarshal(data, &(*p)[0].Text)
	}
	return json.Unmarshal(data, (*[]part)(p))
}

type tool struct {
	Name                        string
	Function                    struct{ Name string }
	Tools, FunctionDeclarations []tool
}

// tools maps each tool on offer to its namespace, if it has one.
func (r request) tools() map[string]string {
	all := r.Tools
	for _, item := range r.Input {
		all = append(all, item.Tools...)
	}
	names := map[string]string{}
	for _, t := range all {
		names[cmp.Or(t.Function.Name, t.Name)] = ""
		for _, inner := range slices.Concat(t.Tools, t.FunctionDeclarations) {
			names[inner.Name] = t.Name
		}
	}
	return names
}

const injectedTag = `(system[-_]reminder|(session|hook|environment)_context|turn_aborted|current_datetime|reminder|(subagent|task|system)[-_]notification)`

var (
	// injected is what agents put around the user's words.
	injected = regexp.MustCompile(`(?s)<` + injectedTag + `[ >].*?</` + injectedTag + `>(\s*</` + injectedTag + `>)*`)
	// imageNote is what agents add after a prompt for each of its images.
	imageNote = regexp.MustCompile(`\[Image: source: [^\]]*\]|^(Attached file:|Image file at path) /\S+\.png$`)
	// aside starts the agent's own requests that reuse the conversation's tools.
	aside = regexp.MustCompile(`^(\[SUGGESTION MODE|CRITICAL: Respond|You are the component|Please create a detailed summary|You MUST summarize|You are about to run out of context|<shell id=|<notification |\[Request interrupted)`)
)

func (p part) usersWords() string {
	text := injected.ReplaceAllString(p.Text, "")
	text = imageNote.ReplaceAllString(text, "")
	return strings.TrimSpace(text)
}

func (p part) isToolResult() bool {
	return p.Type == "tool_result" || p.FunctionResponse != nil
}

// prompt returns the user's words that the request asks an answer to. It is
// empty for the result of a tool, a title, a summary and the like.
func (r request) prompt() string {
	if len(r.tools()) == 0 || r.Text.Format != nil {
		return ""
	}
	for _, m := range slices.Backward(slices.Concat(r.Messages, r.Input, r.Contents)) {
		if m.Role != "user" && m.Role != "system" && m.Role != "developer" {
			return ""
		}
		for _, p := range slices.Backward(slices.Concat(m.Content, m.Parts)) {
			text := p.usersWords()
			switch {
			case p.isToolResult() || aside.MatchString(text):
				return ""
			case text != "" && m.Role == "user":
				return text
			}
		}
	}
	return ""
}

// summaryHeading is what OpenCode 2 requires a summary of the conversation to have.
const summaryHeading = "## Objective"

// wantsHeadings reports whether the request asks for such a summary.
func (r request) wantsHeadings() bool {
	if len(r.Messages) == 0 {
		return false
	}
	last := r.Messages[len(r.Messages)-1]
	return slices.ContainsFunc(last.Content, func(p part) bool { return strings.Contains(p.Text, "<template>\n"+summaryHeading) })
}
