// Package mock is a model server for tests. It speaks the Anthropic, Gemini and
// both OpenAI protocols. Words in the user's last message choose the answer:
//
//	[hold]      stream until Release      [mute]     say nothing until Release
//	[lines N]   a reply of N lines        [plan]     propose a plan
//	[fail]      HTTP 400                  [limit]    HTTP 429, until Lift
//	[retry]     one 5xx, then success     [question] ask the user something
//	[tool CMD]  run a command             [ask CMD]  the same, with approval
//	[bg CMD]    the same, left running    [subagent] start one that holds
//	[say TEXT]  reply with TEXT alone     [announce] say something before a tool
//
// [call TOOL JSON] uses any tool that is on offer, with these arguments.
package mock

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Reply is how every answer ends.
const Reply = "Mock reply."

// Streaming is what an answer that holds starts with.
const Streaming = "Holding."

// Refusal is the message of a request that fails. It wraps on the tests' screen, and
// ends in a time as a usage limit's message does.
const Refusal = "The mock model refuses this request, as the test has asked it to, in words that fill more than one row. Reset at 5:51 AM."

// subtask is what a subagent is asked.
const subtask = "SUBTASK [hold]"

var directive = regexp.MustCompile(`\[(hold|mute|lines|plan|fail|limit|retry|question|tool|ask|bg|subagent|say|call|announce)(?: ([^\]]*))?\]`)

// A script maps each directive in a prompt to its argument.
type script map[string]string

func parseScript(prompt string) script {
	s := script{}
	for _, match := range directive.FindAllStringSubmatch(prompt, -1) {
		s[match[1]] = match[2]
	}
	return s
}

func (s script) has(word string) bool {
	_, ok := s[word]
	return ok
}

// A Model is an http.Handler. Its zero value is ready to use.
type Model struct {
	// Start and End, if set, are called around each answer to a user's message.
	Start, End func(text string)

	serial atomic.Int64
	lifted atomic.Bool

	mu       sync.Mutex
	gates    []chan struct{}
	seen     map[string]bool
	pictures map[string][]int
}

// Holding reports whether an answer waits for Release.
func (m *Model) Holding() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.gates) > 0
}

// Release lets the answers that are held go on.
func (m *Model) Release() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, gate := range m.gates {
		close(gate)
	}
	m.gates = nil
}

// Lift ends the usage limit.
func (m *Model) Lift() { m.lifted.Store(true) }

func (m *Model) gate() <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	gate := make(chan struct{})
	m.gates = append(m.gates, gate)
	return gate
}

// An answer is the response to one request, in no protocol yet.
type answer struct {
	http.ResponseWriter
	id    string
	words iter.Seq[string]
	call  *call
	// announce puts the words before the call. Only Anthropic's and Gemini's answers do.
	announce bool
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var req request
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
		refuse(w, http.StatusNotFound, "not_found_error")
		return
	}
	if strings.Contains(strings.ToLower(r.URL.Path), "count") {
		answer{ResponseWriter: w}.json(`{"input_tokens":10,"totalTokens":10}`)
		return
	}
	text := req.prompt()
	script := parseScript(text)
	if req.wantsHeadings() {
		script["headings"] = ""
	}
	first := m.markSeen(text)
	if first && script.has("retry") {
		refuse(w, http.StatusServiceUnavailable, "overloaded_error")
		return
	}
	if text != "" && !strings.Contains(text, subtask) && m.Start != nil {
		m.notePictures(text, req)
		m.Start(text)
		defer m.End(text)
	}
	id := strconv.FormatInt(m.serial.Add(1), 10)
	m.answer(r, req, script, answer{ResponseWriter: w, id: id})
}

// markSeen records a key, and reports whether this is the first time.
func (m *Model) markSeen(key string) (first bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.seen == nil {
		m.seen = map[string]bool{}
	}
	first = !m.seen[key]
	m.seen[key] = true
	return first
}

func (m *Model) answer(r *http.Request, req request, script script, a answer) {
	if script.has("mute") {
		m.awaitRelease(r.Context(), req.prompt())
		if r.Context().Err() != nil {
			return
		}
	}
	a.words = m.words(r.Context(), script)
	a.call = chooseCall(script, req.tools())
	a.announce = script.has("announce")
	switch path := r.URL.Path; {
	case script.has("fail"):
		refuse(a, http.StatusBadRequest, "invalid_request_error")
	case script.has("limit") && !m.lifted.Load():
		refuse(a, http.StatusTooManyRequests, "rate_limit_error")
	case req.Contents != nil:
		a.gemini(strings.Contains(path, "stream"), req.tools())
	case strings.HasSuffix(path, "/responses"):
		a.responses()
	case strings.HasSuffix(path, "/completions"):
		a.chat()
	default:
		a.anthropic(req.Stream)
	}
}

// awaitRelease waits for Release, unless this is an agent's retry of a request that
// has had it.
func (m *Model) awaitRelease(ctx context.Context, text string) {
	first := m.markSeen("released " + text)
	if !first {
		return
	}
	select {
	case <-m.gate():
	case <-ctx.Done():
	}
}

// streamUntilRelease yields a word now and then, until Release or until the agent leaves.
func (m *Model) streamUntilRelease(ctx context.Context, yield func(string) bool) {
	yield(Streaming + "\n\n")
	gate := m.gate()
	for {
		select {
		case <-time.After(500 * time.Millisecond):
			yield("more\n\n")
		case <-gate:
			return
		case <-ctx.Done():
			return
		}
	}
}

func (m *Model) words(ctx context.Context, script script) iter.Seq[string] {
	return func(yield func(string) bool) {
		if script.has("hold") {
			m.streamUntilRelease(ctx, yield)
		}
		if ctx.Err() != nil {
			return
		}
		lines, _ := strconv.Atoi(script["lines"]) // none is 0
		for i := range lines {
			yield(fmt.Sprintf("line %d\n\n", i))
		}
		if script.has("plan") {
			yield("<proposed_plan>\n1. Do it.\n</proposed_plan>\n")
		}
		if script.has("headings") {
			yield(summaryHeading + "\n")
		}
		yield(cmp.Or(script["say"], Reply))
	}
}

func refuse(w http.ResponseWriter, status int, kind string) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Retry-After", "1")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `{"type":"error","error":{"type":%q,"code":%d,"message":%q}}`, kind, status, Refusal)
}
