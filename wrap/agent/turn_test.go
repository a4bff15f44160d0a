package agent

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"lineup/intercept/keys"
	"lineup/queue"
	"lineup/queue/row"
)

func withMessage(state, message string) string {
	return state + ":msg=" + base64.StdEncoding.EncodeToString([]byte(message))
}

func shellsLeft(shells string) string {
	return withMessage("state=working", shells+" still running")
}

// Claude Code reports only a change, and only as it draws.
func TestATurnShorterThanAFrameIsSeenWhateverCameBefore(t *testing.T) {
	const done, failed = "state=done", "state=error"
	one := shellsLeft("1 shell")
	two := shellsLeft("2 shells")
	for _, c := range []struct {
		before, after string
		ends          []queue.Event
		state         queue.Agent
	}{
		{"state=idle", done, []queue.Event{queue.Clean}, queue.Ready},
		{"state=idle", one, nil, queue.Background},
		{done, done, []queue.Event{queue.Clean}, queue.Ready},
		{done, failed, []queue.Event{queue.Failed}, queue.Ready},
		{done, one, nil, queue.Background},
		{failed, done, []queue.Event{queue.Clean}, queue.Ready},
		{failed, failed, []queue.Event{queue.Failed}, queue.Ready},
		{one, one, []queue.Event{queue.Clean}, queue.Ready},
		{one, two, nil, queue.Background},
		{one, failed, []queue.Event{queue.Failed}, queue.Ready},
	} {
		t.Run(c.before+" then "+c.after, func(t *testing.T) {
			b := newBench(t, "claude")
			b.show(status("state=working") + status(c.before) + claudeFrame("✻ Baked for 9s", ""))
			b.GoOn()
			b.pass(time.Second)
			b.events = nil

			b.Deliver(row.Row{ID: 7, Text: "next"})
			b.show(claudeFrame("✻ Baked for 9s", "next"))
			if c.after != c.before {
				b.Report([]byte(c.after))
			}
			b.show(claudeFrame("❯ next\n● A reply.\n✻ Cooked for 0s", ""))
			b.expectEvents(append([]queue.Event{queue.Delivered(7)}, c.ends...)...)
			b.expectState(c.state)
		})
	}
}

func TestTheNextRowWaitsUntilANewConversationShows(t *testing.T) {
	const notice = " ● Started a new session."
	const oldTranscript = notice + "\n ❯ one\n ● A reply."
	old := copilotFrame(oldTranscript, "", "? help")
	fresh := copilotFrame(notice, "", "? help")
	loading := copilotFrame(notice, "", "● Loading: 1 plugin")
	for _, c := range []struct {
		name, transcript string
		waiting, final   []string
		want             queue.TurnEnded
	}{
		{"slow", oldTranscript, []string{old, old, loading}, []string{fresh}, queue.Local},
		{"twice", notice, []string{fresh, fresh, loading}, []string{fresh}, queue.Local},
		{"twice, unseen", notice, []string{fresh, fresh}, slices.Repeat([]string{fresh}, 4), queue.Local},
		{"never", oldTranscript, []string{old, old}, slices.Repeat([]string{old}, 4), queue.Unclear},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t, "copilot")
			b.show(copilotFrame(c.transcript, "", "? help"))
			b.Deliver(row.Row{Text: "/new"})
			b.show(copilotFrame(c.transcript, "/new", "? help"))
			b.show(c.waiting...)
			b.expectEnds()
			b.expectState(queue.Working)

			b.show(c.final...)
			b.expectEnds(c.want)
		})
	}
}

func TestEscInADialogCancelsHoweverLateTheAgentSaysSo(t *testing.T) {
	for _, c := range []struct {
		answer     keys.Chord
		transcript string
		want       queue.TurnEnded
	}{
		{"esc", " ● Operation cancelled by user", queue.Cancelled},
		{"esc", " ✗ Shell Operation aborted by user", queue.Cancelled},
		{"esc", " ○ Shell", queue.Cancelled},
		{"esc", " ✗ The model failed", queue.Failed},
		{"enter", " ○ Shell", queue.Unclear},
	} {
		t.Run(string(c.answer)+c.transcript, func(t *testing.T) {
			b := newBench(t, "copilot")
			b.show(copilotFrame("", "", "? help"), copilotFrame("", "", "Working"), " Copilot needs information")
			b.press(c.answer)
			b.show(copilotFrame(c.transcript, "", "? help"))
			b.expectEnds(c.want)
		})
	}
}

func TestAnUnknownSlashCommandFails(t *testing.T) {
	const command = "/deplyo staging"
	markers := map[string]string{"claude": "❯\u00a0", "codex": "› ", "qwen": "> ", "copilot": "❯ "}
	eachAgent(t, []string{"claude", "codex", "qwen", "copilot"}, func(b *bench) {
		b.Deliver(row.Row{ID: 7, Text: command})
		b.draw(ruledEditor("", markers[b.Profile().Name], command, ""))
		b.expectEnters(1)

		b.show(b.recorded("unknown-command"))
		b.expectEvents(queue.Delivered(7), queue.Failed)
		if !strings.Contains(b.ErrorMessage(), "/deplyo") {
			b.t.Errorf("the message is %q", b.ErrorMessage())
		}
		leftInEditor := b.Profile().Name == "codex"
		if erased := strings.Contains(b.written, backspaceKey); erased != leftInEditor {
			b.t.Errorf("it was sent %q", b.written)
		}
	})
}

func TestOnlyARejectionOfThisCommandCounts(t *testing.T) {
	const rejection = "∷ Unknown command: /deplyo"
	for _, c := range []struct {
		name, command, transcript string
		want                      queue.TurnEnded
	}{
		{"drawn after the report", "/deplyo", rejection, queue.Failed},
		{"with a suggestion", "/deplyo", rejection + ". Did you mean /deploy?", queue.Failed},
		{"another command's", "/dep", rejection, queue.Local},
		{"before the last prompt", "/deplyo", rejection + "\n❯ /deplyo", queue.Local},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := idleClaude(t)
			b.Deliver(row.Row{Text: c.command})
			b.draw(claudeFrame("", c.command))
			b.draw(status("state=working") + status("state=idle") + claudeFrame("", ""))
			b.show(claudeFrame(c.transcript, ""))
			b.expectEnds(c.want)
		})
	}
}

func TestAnErrorsMessageIsNeverAnEarlierTurns(t *testing.T) {
	const earlier = "■ an earlier error\n\n› two"
	for transcript, want := range map[string]string{
		earlier:                        "",
		earlier + "\n\n■ a late error": "a late error",
	} {
		b := newBench(t, "codex")
		b.show(status("state=working") + ruledEditor(earlier, "› ", "", ""))
		b.draw(status("state=error") + ruledEditor(earlier, "› ", "", ""))
		b.show(ruledEditor(transcript, "› ", "", ""))
		b.expectEvents(queue.Failed)
		if b.ErrorMessage() != want {
			t.Errorf("the message is %q, want %q", b.ErrorMessage(), want)
		}
	}
}

func TestAnErrorsMessageIsOneShortSafeLine(t *testing.T) {
	filler := strings.Repeat("so sorry ", 100)
	for message, wantPart := range map[string]string{
		"two\nlines \x1b\u202eand\tmore":                   "two lines and more",
		filler:                                             "so sorry",
		"a" + strings.Repeat("\u0301", 900):                "a",
		filler + "Try again at 5:51 AM.":                   "Try again at 5:51 AM.",
		filler + "Your limit resets Jan 4, 3pm. " + filler: "resets Jan 4, 3pm",
		`429 {"error":{"message":"slow \"down\""}}`:        `429 slow "down"`,
		`429 {"message":"limit","resets_at":1798869060}`:   "1798869060",
	} {
		b := idleClaude(t)
		b.show(status("state=working") + status(withMessage("state=error", message)))
		got := b.ErrorMessage()
		if !strings.Contains(got, wantPart) || utf8.RuneCountInString(got) > maxMessageRunes {
			t.Errorf("%.40q became %q", message, got)
		}
	}
}

func TestARejectionCountsHoweverItIsReportedAndHoweverLateItShows(t *testing.T) {
	for _, end := range []string{"state=idle", "state=done"} {
		b := idleClaude(t)
		b.Deliver(row.Row{Text: "/deplyo"})
		b.draw(claudeFrame("", "/deplyo"))
		b.draw(status("state=working") + status(end) + claudeFrame("", ""))
		b.pass(time.Second)
		b.show(claudeFrame("∷ Unknown command: /deplyo", ""))
		b.expectEnds(queue.Failed)
	}
}

func TestADraftThatIsSlowToBeErasedIsNotTheUsers(t *testing.T) {
	b := idleClaude(t)
	b.show(claudeFrame("", "/compact"))
	b.Erase("/compact")
	b.draw(claudeFrame("a spinner", "/compact"))
	b.pass(time.Second)
	if editor := b.Editor(); editor != queue.Unsettled {
		t.Errorf("the editor is %s", editor)
	}
}
