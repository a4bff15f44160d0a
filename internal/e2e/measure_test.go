//go:build manual

package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// These tests time lineup with real agents, for scripts/bench. The model answers at once and
// holds the clock, so that what is measured is the same with and without lineup.

// A stopwatch notes when the model starts and ends each answer.
type stopwatch struct {
	mu           sync.Mutex
	starts, ends []time.Time
}

func (w *world) timeModel() *stopwatch {
	s := &stopwatch{}
	noteIn := func(times *[]time.Time) func(string) {
		return func(string) {
			s.mu.Lock()
			defer s.mu.Unlock()
			*times = append(*times, time.Now())
		}
	}
	w.model.Start = noteIn(&s.starts)
	w.model.End = noteIn(&s.ends)
	return s
}

func (s *stopwatch) answers() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.ends)
}

// gaps returns the time from the end of each answer to the next request.
func (s *stopwatch) gaps() (all []time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := 1; i < len(s.starts); i++ {
		all = append(all, s.starts[i].Sub(s.ends[i-1]))
	}
	return all
}

func (s *stopwatch) lastStart() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.starts[len(s.starts)-1]
}

func median(all []time.Duration) time.Duration {
	if len(all) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(all))[len(all)/2]
}

// A trial takes some samples in a world of its own.
type trial func(t *testing.T) []time.Duration

// compare lets two trials take turns, and reports their medians.
func compare(t *testing.T, what string, rounds int, baselineName string, baseline, ours trial) {
	var theirSamples, ourSamples []time.Duration
	for range rounds {
		t.Run("baseline", func(t *testing.T) { theirSamples = append(theirSamples, baseline(t)...) })
		t.Run("lineup", func(t *testing.T) { ourSamples = append(ourSamples, ours(t)...) })
	}
	reportRatio(t, what, median(ourSamples), baselineName, median(theirSamples))
}

func reportRatio(t *testing.T, what string, ours time.Duration, baselineName string, baseline time.Duration) {
	const precision = 100 * time.Microsecond
	t.Logf("figure: %s: %s, against %s for %s (%.2f)",
		what, ours.Round(precision), baseline.Round(precision), baselineName, float64(ours)/float64(baseline))
}

// turnRows is how many prompts wait behind the first, when the gaps between turns are timed.
const turnRows = 20

// gapsUnderLineup times a queue of prompts in a git repository, so with snapshots.
func (a agent) gapsUnderLineup(t *testing.T) []time.Duration {
	w := a.install(newWorld(t, "bash")).withRepository()
	clock := w.timeModel()
	w.open().launch(a.wrapped())
	w.hold("first [hold]")
	for i := range turnRows {
		w.lineup("add", fmt.Sprint("row ", i))
	}
	w.model.Release()
	w.lineup("wait")
	return clock.gaps()
}

func TestMeasureTurnToTurn(t *testing.T) {
	var onClaude time.Duration
	for _, a := range append(commonAgents(), newerAgents()...) {
		t.Run(a.name, func(t *testing.T) {
			gap := median(a.gapsUnderLineup(t))
			if a.name == "claude" {
				onClaude = gap
			}
			reportRatio(t, "turn to turn on "+a.name, gap, "claude", onClaude)
		})
	}
}

func TestMeasureAgainstCodexsOwnQueue(t *testing.T) {
	ownQueue := func(t *testing.T) []time.Duration {
		w := codex().install(newWorld(t, "bash")).withRepository()
		clock := w.timeModel()
		w.open().enter(codex().line())
		w.see("Ask Codex", "mock default")
		w.paste("first [hold]")
		w.press("Enter")
		w.until("the model to hold", w.model.Holding)
		for i := range turnRows {
			w.paste(fmt.Sprint("row ", i))
			w.press("Tab")
		}
		w.model.Release()
		w.until("every row", func() bool { return clock.answers() == turnRows+1 })
		return clock.gaps()
	}
	compare(t, "turn to turn on codex", 5, "its own queue", ownQueue, codex().gapsUnderLineup)
}

// In each task, the check changes a file, so that there is something to commit.
const (
	planTasks = 10
	taskCheck = "date +%N >stamp"
	shellLoop = `for i in $(seq %d); do %s "task $i" </dev/null && %s && git add -A && git commit -qm "task $i" || exit; done`
)

func TestMeasureThePlansTasks(t *testing.T) {
	headless := map[string]string{"claude": "claude -p", "codex": "codex exec"}
	var plan strings.Builder
	for i := range planTasks {
		fmt.Fprintf(&plan, "- [ ] task %d\n", i+1)
	}
	for _, a := range mainAgents() {
		timed := func(run func(*world)) trial {
			return func(t *testing.T) []time.Duration {
				w := a.install(newWorld(t, "bash")).repository(plan.String())
				clock := w.timeModel()
				began := time.Now()
				run(w)
				t.Logf("all %d tasks, with the agent's start and exit: %s", planTasks, time.Since(began).Round(time.Millisecond))
				w.prints("git rev-list --count HEAD", fmt.Sprintln(planTasks+1))
				return clock.gaps()
			}
		}
		loop := timed(func(w *world) { w.shell(fmt.Sprintf(shellLoop, planTasks, headless[a.name], taskCheck)) })
		run := timed(func(w *world) {
			w.runs(0, a.after("--debug-log", "../trace", "--fresh", "--gate", taskCheck, "--commit", "plan.md"))
		})
		t.Run(a.name, func(t *testing.T) {
			compare(t, "a task of a plan on "+a.name, 3, "a shell loop over "+headless[a.name], loop, run)
		})
	}
}

// prose returns size bytes or so of sentences, with a newline after every so many.
func prose(size, sentencesPerLine int) string {
	words := strings.Fields("the cache keeps each reply until its key expires and then asks the server again")
	random := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for n := 1; text.Len() < size; n++ {
		for range 4 + random.IntN(14) {
			text.WriteString(words[random.IntN(len(words))] + " ")
		}
		text.WriteString(either(n%sentencesPerLine == 0, "too.\n", "too. "))
	}
	return text.String() + "The end."
}

func TestMeasureALongPrompt(t *testing.T) {
	measurePrompt(t, prose(110_000, 1))
	measurePrompt(t, prose(110_000, 12))
}

func measurePrompt(t *testing.T, prompt string) {
	timed := func(line string, send func(*world)) trial {
		return func(t *testing.T) []time.Duration {
			w := claude().install(newWorld(t, "bash"))
			w.write("../prompt", prompt)
			clock := w.timeModel()
			w.open().enter(line)
			w.see("for shortcuts")
			w.paste("a first turn, to warm the agent up")
			w.press("Enter")
			w.see("Mock reply.", " for ")
			began := time.Now()
			send(w)
			w.until("the prompt to arrive", func() bool { return clock.answers() == 2 })
			return []time.Duration{clock.lastStart().Sub(began)}
		}
	}
	pasted := timed("claude", func(w *world) {
		w.paste(prompt)
		w.press("Enter")
	})
	queued := timed(claude().wrapped(), func(w *world) { w.shell("lineup add - <../prompt") })
	what := fmt.Sprintf("a prompt of %d KB in %d lines to claude", len(prompt)/1000, strings.Count(prompt, "\n")+1)
	compare(t, what, 3, "pasting it", pasted, queued)
}
