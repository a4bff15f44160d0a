// Package mock is a model server for tests. It speaks the Anthropic, Gemini and
// both OpenAI protocols. Words in the user's last message choose the answer:
//
//	[hold]      stream until Release      [mute]     say nothing until Release
//	[lines N]   a reply of N lines        [plan]     propose a plan
//	[fail]      HTTP 400                  [limit]    HTTP 429, until Lift
//	[retry]     one 5xx, then success     [question] ask the user something
//	[tool CMD]  run a command             [ask CMD]  the same, with approval
//	[bg CMD]    the same, left running    [subagent] start one that holds
//	[call TOOL JSON]  use any tool that is on offer, with these arguments
package mock

import (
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

var directive = regexp.MustCompile(`\[(hold|mute|lines|plan|fail|limit|retry|question|tool|ask|bg|subagent|call)(?: ([^\]]*))?\]`)

// A Model is an http.Handler. Its zero value is ready to use.
type Model struct {
	// Start and End, if set, are called around each answer to a user's message.
	Start, End func(text string)

	mu      sync.Mutex
	gates   []chan struct{}
	retried map[string]bool
	serial  int
	lifted  atomic.Bool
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
	m.gates = append(m.gates, make(chan struct{}))
	return m.gates[len(m.gates)-1]
}

// An answer is the response to one request, in no protocol yet.
type answer struct {
	http.ResponseWriter
	id    string
	words iter.Seq[string]
	call  *call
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
	text, script := req.prompt(), map[string]string{}
	for _, match := range directive.FindAllStringSubmatch(text, -1) {
		script[match[1]] = match[2]
	}
	_, retry := script["retry"]
	id, first := m.note(text)
	if retry && first {
		refuse(w, http.StatusServiceUnavailable, "overloaded_error")
		return
	}
	if text != "" && !strings.Contains(text, subtask) && m.Start != nil {
		m.Start(text)
		defer m.End(text)
	}
	m.answer(r, req, script, answer{ResponseWriter: w, id: id})
}

func (m *Model) note(text string) (id string, first bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.serial++; m.retried == nil {
		m.retried = map[string]bool{}
	}
	first, m.retried[text] = !m.retried[text], true
	return strconv.Itoa(m.serial), first
}

func (m *Model) answer(r *http.Request, req request, script map[string]string, a answer) {
	has := func(word string) bool { _, ok := script[word]; return ok }
	if has("mute") && !m.silent(r.Context(), req.prompt()) {
		return
	}
	a.words, a.call = m.words(r.Context(), script), chooseCall(script, req.tools())
	switch path := r.URL.Path; {
	case has("fail"):
		refuse(a, http.StatusBadRequest, "invalid_request_error")
	case has("limit") && !m.lifted.Load():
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

// silent waits for Release, unless this is an agent's retry of a request that
// has had it. It reports whether the agent is still there.
func (m *Model) silent(ctx context.Context, text string) bool {
	if _, first := m.note("released " + text); !first {
		return true
	}
	select {
	case <-m.gate():
		return true
	case <-ctx.Done():
		return false
	}
}

func (m *Model) words(ctx context.Context, script map[string]string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if _, hold := script["hold"]; hold {
			yield(Streaming + "\n\n")
			for gate, held := m.gate(), true; held; {
				select {
				case <-time.After(500 * time.Millisecond):
					yield("more\n\n")
				case <-gate:
					held = false
				case <-ctx.Done():
					return
				}
			}
		}
		lines, _ := strconv.Atoi(script["lines"]) // none is 0
		for i := range lines {
			yield(fmt.Sprintf("line %d\n\n", i))
		}
		if _, plan := script["plan"]; plan {
			yield("<proposed_plan>\n1. Do it.\n</proposed_plan>\n")
		}
		yield(Reply)
	}
}

func refuse(w http.ResponseWriter, status int, kind string) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Retry-After", "1")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `{"type":"error","error":{"type":%q,"code":%d,"message":%q}}`, kind, status, Refusal)
}
