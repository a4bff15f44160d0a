package agent

import (
	"encoding/base64"
	"slices"
	"testing"

	"lineup/intercept/keys"
	"lineup/queue"
	"lineup/queue/row"
)

func claudeFrame(transcript, draft string) string {
	return transcript + "\n\n────\n\n────\x1b[A\r❯\u00a0" + draft
}

func shellsLeft(n string) string {
	return "state=working:msg=" + base64.StdEncoding.EncodeToString([]byte(n+" still running"))
}

// Claude Code reports only a change, and only as it draws.
func TestATurnShorterThanAFrameIsSeenWhateverCameBefore(t *testing.T) {
	const done, failed = "state=done", "state=error"
	one, two := shellsLeft("1 shell"), shellsLeft("2 shells")
	for _, c := range []struct {
		before, after string
		ends          []queue.TurnEnded
		state         queue.Agent
	}{
		{"state=idle", done, []queue.TurnEnded{queue.Clean}, queue.Ready},
		{"state=idle", one, nil, queue.Background},
		{done, done, []queue.TurnEnded{queue.Clean}, queue.Ready},
		{done, failed, []queue.TurnEnded{queue.Failed}, queue.Ready},
		{done, one, nil, queue.Background},
		{failed, done, []queue.TurnEnded{queue.Clean}, queue.Ready},
		{failed, failed, []queue.TurnEnded{queue.Failed}, queue.Ready},
		{one, one, []queue.TurnEnded{queue.Clean}, queue.Ready},
		{one, two, nil, queue.Background},
		{one, failed, []queue.TurnEnded{queue.Failed}, queue.Ready},
	} {
		b := newBench(claude())
		b.Report([]byte("state=working"))
		b.Report([]byte(c.before))
		b.show(claudeFrame("✻ Baked for 9s", ""))
		b.GoOn()
		b.show(claudeFrame("✻ Baked for 9s", ""))

		b.events = nil
		b.Deliver(row.Row{ID: 7, Text: "next"})
		b.show(claudeFrame("✻ Baked for 9s", "next"))
		if c.after != c.before {
			b.Report([]byte(c.after))
		}
		b.show(claudeFrame("❯ next\n● A reply.\n✻ Cooked for 0s", ""))
		if !slices.Contains(b.events, queue.Event(queue.Delivered(7))) || !slices.Equal(b.ends(), c.ends) || b.State() != c.state {
			t.Errorf("%s, then %s: %v, %s", c.before, c.after, b.events, b.State())
		}
	}
}

func TestJobsThatTheUserHasGoneOnPastHoldNothingAsTheyEnd(t *testing.T) {
	b := newBench(claude()).show(claudeFrame("", ""))
	turnLeaves := func(jobs string) queue.Agent {
		b.Report([]byte("state=working"))
		b.Report([]byte(shellsLeft(jobs)))
		return b.State()
	}
	turnLeaves("2 shells")
	b.GoOn()
	got := []queue.Agent{turnLeaves("2 shells"), turnLeaves("1 shell"), turnLeaves("2 shells"), turnLeaves("1 shell")}
	if !slices.Equal(got, []queue.Agent{queue.Ready, queue.Ready, queue.Background, queue.Ready}) {
		t.Error(got)
	}
}

func copilotFrame(transcript, footer string) string {
	return transcript + "\n\n /project\n────\n❯\n────\n " + footer + "\x1b[2A\x1b[3G"
}

func TestTheNextRowWaitsUntilANewConversationShows(t *testing.T) {
	const notice = " ● Started a new session."
	old, fresh := copilotFrame(notice+"\n ❯ one\n ● A reply.", "? help"), copilotFrame(notice, "? help")
	loading := copilotFrame(notice, "● Loading: 1 plugin")
	for _, c := range []struct {
		name           string
		before         string
		waiting, final []string
		want           queue.TurnEnded
	}{
		{"slow", old, []string{old, old, loading}, []string{fresh}, queue.Local},
		{"twice", fresh, []string{fresh, fresh, loading}, []string{fresh}, queue.Local},
		{"twice, unseen", fresh, []string{fresh, fresh}, slices.Repeat([]string{fresh}, 4), queue.Local},
		{"never", old, []string{old, old}, slices.Repeat([]string{old}, 4), queue.Unclear},
	} {
		b := newBench(copilot()).show(c.before)
		b.Deliver(row.Row{Text: "/new"})
		if b.show(c.before + "/new").show(c.waiting...); b.ends() != nil || b.State() != queue.Working {
			t.Errorf("%s: it ended early: %v", c.name, b.events)
		}
		if b.show(c.final...); !slices.Equal(b.ends(), []queue.TurnEnded{c.want}) {
			t.Errorf("%s: %v", c.name, b.events)
		}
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
		b := newBench(copilot())
		b.show(copilotFrame("", "? help"), copilotFrame("", "Working"), " Copilot needs information")
		b.Typed(keys.Key{Kind: keys.Press, Chord: c.answer})
		b.show(copilotFrame(c.transcript, "? help"))
		if !slices.Equal(b.ends(), []queue.TurnEnded{c.want}) {
			t.Errorf("%s, %q: %v", c.answer, c.transcript, b.events)
		}
	}
}
