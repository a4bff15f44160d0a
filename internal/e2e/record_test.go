//go:build manual

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"lineup/internal/e2e/mock"
	follow "lineup/wrap/agent"
	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// TestRecordScreens writes the fixtures of the profiles' unit tests. Each is one screen
// of a real agent, after the status reports that it has sent since the one before.
func TestRecordScreens(t *testing.T) {
	eachAgent(t, allAgents(), func(t *testing.T, a agent) {
		r := startRecorder(t, a)
		r.record("idle")

		r.send(ansi.Blur)
		r.record("unfocused")
		r.send(ansi.Focus)

		r.paste("half a sentence")
		r.see("half a sentence")
		r.record("draft")

		r.hold(" [hold]")
		r.see(mock.Streaming)
		r.save("working")
		r.model.Release()
		r.idle()
		r.record("done")

		r.submit("two [fail]")
		r.see("5:51")
		r.record("error")

		r.submit("three [hold]")
		r.until("the model to hold", r.model.Holding)
		r.see("three [hold]", mock.Streaming)
		r.send(strings.Repeat("\x1b[27u", a.escapes-1) + "\x1b")
		r.record("cancelled")
		r.model.Release()
		r.clearDraft()

		r.submit("/deplyo staging")
		r.record("unknown-command")
		r.clearDraft()

		if a.dialog == "" {
			r.submit("/model")
			r.see(a.menu)
		} else {
			ask(r.world, a)
			r.submit("four [ask touch approved]")
			r.see(a.dialog)
		}
		r.record("dialog")

		r.send(ansi.Blur)
		r.record("unfocused-dialog")
	})
}

// A recorder reads along with all that an agent writes.
type recorder struct {
	*world
	name    string
	shadow  *screen.Screen
	scanner vt.Scanner
	offset  int // how much of the output has been read
}

func startRecorder(t *testing.T, a agent) *recorder {
	t.Helper()
	w := a.install(newWorld(t, "bash"))
	// Without this setting, Qwen Code's first screen names the directory that it is installed in.
	w.write(w.home+"/.qwen/settings.json", strings.Replace(qwenSettings, `"tools": {`, `"tools": {"useRipgrep": false, `, 1))
	t.Cleanup(func() { w.shell(`kill "$(cat ../script.pid)"`) }) // it ignores a hang-up
	w.script("recorded", fmt.Sprintf(`echo $$ >../script.pid; exec script --quiet --flush --command "%s $*" ../output`, a.line()))
	w.open().launch("lineup --agent " + a.name + " recorded")
	return &recorder{world: w, name: a.name, shadow: screen.New(100, 29)}
}

func (r *recorder) submit(prompt string) {
	r.paste(prompt + " ")
	r.settle()
	r.press("Enter")
}

func (r *recorder) clearDraft() {
	r.send(strings.Repeat("\x7f", 20) + strings.Repeat("\x1b[3~", 20))
	r.settle()
}

// settle waits for the screen to stop changing, or to have had time to.
func (r *recorder) settle() {
	began := time.Now()
	changed := began
	var last string
	r.until("the screen to settle", func() bool {
		now := r.screen()
		if now != last {
			last = now
			changed = time.Now()
		}
		return time.Since(changed) > time.Second || time.Since(began) > 5*time.Second
	})
}

func (r *recorder) record(scene string) {
	r.settle()
	r.save(scene)
}

func (r *recorder) save(scene string) {
	reports := r.catchUp()
	rowPainter := paintRow
	if r.name == "opencode2" { // a colour tells how its turn ended
		rowPainter = paintRowInColor
	}
	neutral := "/home/" + strings.Repeat("u", len(r.root)-len("/home/"))
	fixture := strings.ReplaceAll(reports+paint(r.shadow, rowPainter), r.root, neutral)

	dir := "../../wrap/agent/profile/testdata/" + r.name
	must(r.t, os.MkdirAll(dir, 0o755))
	must(r.t, os.WriteFile(dir+"/"+scene+".screen", []byte(fixture), 0o644))
}

// catchUp applies the new output, up to the end of a frame, and returns its status reports.
func (r *recorder) catchUp() string {
	var reports strings.Builder
	r.until("a whole frame", func() bool {
		output := r.read("../output")
		if r.offset == 0 {
			r.offset = strings.IndexByte(output, '\n') + 1 // script's own heading
		}
		r.scanner.Feed([]byte(output[r.offset:]))
		r.offset = len(output)
		for token := r.scanner.Next(); token != nil; token = r.scanner.Next() {
			if strings.HasPrefix(string(token.Raw), "\x1b]7501;state") {
				reports.Write(token.Raw)
			}
			if body, wrapped := follow.ReportForTmux(token); wrapped {
				fmt.Fprintf(&reports, "\x1b]7501;%s\a", body)
			}
			r.shadow.Apply(token)
		}
		return !r.shadow.Modes().On(screen.Synchronized)
	})
	return reports.String()
}

// paint returns what draws all that a profile reads: the title, the text, which
// of it is dim, and the cursor.
func paint(s *screen.Screen, rowPainter func(*screen.Screen, int) string) string {
	_, rows := s.Size()
	var lines []string
	for y := range rows {
		lines = append(lines, rowPainter(s, y))
	}
	visibility := ansi.HideCursor
	if s.Modes().On(screen.CursorVisible) {
		visibility = ansi.ShowCursor
	}
	title := ansi.SetWindowTitle(strings.TrimSpace(s.Title()))
	text := strings.TrimRight(strings.Join(lines, "\n"), "\n")
	return title + text + ansi.CursorPosition(s.Cursor().X+1, s.Cursor().Y+1) + visibility
}

func paintRowInColor(s *screen.Screen, y int) string {
	return string(s.AppendRow(nil, y)) + ansi.ResetStyle
}

func paintRow(s *screen.Screen, y int) string {
	const dimStyle = "\x1b[2m"
	var row strings.Builder
	style := ansi.ResetStyle
	x := 0
	for _, char := range s.Text(y) {
		want := style
		if char != ' ' {
			want = either(s.SolidSpan(y, x, x+1) == "", dimStyle, ansi.ResetStyle)
		}
		if want != style {
			row.WriteString(want)
			style = want
		}
		row.WriteRune(char)
		x += ansi.StringWidth(string(char))
	}
	if style == dimStyle {
		row.WriteString(ansi.ResetStyle)
	}
	return row.String()
}
