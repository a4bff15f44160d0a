//go:build manual

package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"lineup/queue"
)

// The soak goes in batches of 100 rows.
const (
	batchRows   = 70 // prompts and commands
	batchImages = 5
	batchTasks  = 25 // each with a new conversation, a check and a commit
)

// soakBatches add up to 10,000 rows. The agents that are quick get more.
var soakBatches = map[string]int{
	"claude": 28, "codex": 25, "pi": 20, "kimi": 7, "gemini": 4, "qwen": 4, "opencode": 3, "copilot": 3, "opencode2": 3, "cline": 3,
}

func TestSoak(t *testing.T) {
	for _, a := range append(commonAgents(), newerAgents()...) {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			s := newSoak(t, a)
			began := time.Now()
			for range soakBatches[a.name] {
				s.runBatch()
			}
			t.Logf("figure: %s: %d rows in %s, each once, alone and in order", a.name, s.rows, time.Since(began).Round(time.Second))
		})
	}
}

type soak struct {
	*world
	random         *rand.Rand
	attachesImages bool
	rows, commits  int
	want           []string // the journal of the present batch
}

// pictureWords start a prompt with an image. Each agent has its own name for the image after them.
var pictureWords = regexp.MustCompile(`picture \d+`)

func newSoak(t *testing.T, a agent) *soak {
	w := a.install(newWorld(t, "bash")).withRepository()
	w.write("../picture.png", picture(t, 32))
	s := &soak{world: w, random: rand.New(rand.NewPCG(4, 5)), commits: 1}
	w.model.Start = func(text string) { w.note("> " + s.describe(text)) }
	w.model.End = func(text string) { w.note("< " + s.describe(text)) }
	w.open().launch(a.wrapped())
	s.attachesImages = !w.state(queue.Idle).ImagesAsPaths
	return s
}

// describe returns what the journal says of a prompt.
func (s *soak) describe(prompt string) string {
	words := pictureWords.FindString(prompt)
	switch {
	case words == "":
		return prompt
	case slices.Equal(s.model.Pictures(prompt), []int{32}):
		return words + ", attached"
	case strings.Contains(prompt, "/images/"):
		return words + ", by its path"
	}
	return words + ", lost"
}

func (s *soak) runBatch() {
	s.want = nil
	s.write("../journal", "")
	s.queueMixedRows()
	s.queueImages()
	s.queueTasks()

	ctx, cancel := context.WithTimeout(context.Background(), 10*patience)
	defer cancel()
	if out, err := s.cliUntil(ctx, "wait").CombinedOutput(); err != nil {
		s.t.Fatalf("by row %d: %v: %s", s.rows, err, out)
	}
	s.checkJournal()
	s.prints("git rev-list --count HEAD", fmt.Sprintln(s.commits))
}

func (s *soak) checkJournal() {
	want := strings.Split(strings.Join(s.want, "\n"), "\n")
	got := append(s.journal(), "(the end)")
	for i, line := range append(want, "(the end)") {
		if got[i] != line {
			s.t.Fatalf("line %d of the journal is %.100q, want %.100q; it goes on with %.100q", i+1, got[i], line, got[i:min(i+4, len(got))])
		}
	}
}

func (s *soak) nextRow() int {
	s.rows++
	return s.rows
}

func (s *soak) queueMixedRows() {
	var plan strings.Builder
	for range batchRows {
		n := s.nextRow()
		if s.random.IntN(3) == 0 {
			fmt.Fprintf(&plan, "- !note began %d; seq %d; note ended %[1]d; (exit %[3]d) || true\n", n, s.random.IntN(50), s.random.IntN(2))
			s.want = append(s.want, fmt.Sprint("began ", n), fmt.Sprint("ended ", n))
			continue
		}
		tool := fmt.Sprintf(" [announce] [tool await . %d]", n) // Cline stops after five calls that are the same
		endings := []string{"", " 日本語 🚀", "\nof two lines", " [lines 30]", tool, strings.Repeat(" long", 300)}
		text := fmt.Sprint("row ", n, endings[s.random.IntN(len(endings))])
		plan.WriteString("- " + strings.ReplaceAll(text, "\n", "\n  ") + "\n")
		s.want = append(s.want, turn(text))
	}
	s.write("../plan.md", plan.String())
	s.lineup("load", "../plan.md")
}

func (s *soak) queueImages() {
	for range batchImages {
		words := fmt.Sprint("picture ", s.nextRow())
		s.lineup("add", "--image", "../picture.png", words)
		s.want = append(s.want, turn(words+either(s.attachesImages, ", attached", ", by its path")))
	}
}

func (s *soak) queueTasks() {
	var plan strings.Builder
	for range batchTasks {
		text := fmt.Sprint("task ", s.nextRow())
		plan.WriteString("- [ ] " + text + "\n")
		s.want = append(s.want, turn(text), "checked")
		s.commits++
	}
	s.write("../tasks.md", plan.String())
	s.lineup("load", "--fresh", "--gate", "note checked && echo more >>sub/file", "--commit", "../tasks.md")
}
