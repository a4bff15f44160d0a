package agent

import (
	"strings"
	"testing"

	"lineup/queue"
	"lineup/wrap/vt"
)

func opencode2Frame(transcript string) string {
	return transcript + "\n\n  ┃\n  ┃\n  ┃\n  ┃  Build · mock\n  ╹▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀\x1b[3A\x1b[6G"
}

func TestOpenCode2sIdleIsCleanOnlyIfItsCaptionSaysSo(t *testing.T) {
	const blue, grey, plain = "     \x1b[34m", "\x1b[90m", "\x1b[m"
	const clean = blue + "Build" + grey + " · mock · 1.2s" + plain
	const failed = "     " + grey + "Build · mock · 1.2s" + plain
	for name, c := range map[string]struct {
		transcript string
		want       queue.TurnEnded
	}{
		"a reply":                 {"     A reply.\n\n" + clean, queue.Clean},
		"a reply about an error":  {"     Error: none is left.\n\n" + clean, queue.Clean},
		"an error":                {"     Error: refused\n\n" + failed, queue.Failed},
		"the end of a long error": {"     </html>\n\n" + failed, queue.Failed},
		"a cancel":                {"     " + grey + "Build · mock · 1.2s · interrupted" + plain, queue.Cancelled},
		"no answer":               {clean + "\n\n  ┃  a · b\n  ┃", queue.Unclear},
		"no colours":              {"     Build · mock · 1.2s", queue.Unclear},
	} {
		for _, command := range []string{"opencode", "opencode2"} {
			t.Run(command+"/"+name, func(t *testing.T) {
				b := newBench(t, command)
				b.show(status("state=idle") + opencode2Frame(""))
				b.show(status("state=working") + opencode2Frame(""))
				b.show(status("state=idle") + opencode2Frame(c.transcript))
				b.expectEnds(c.want)
			})
		}
	}
}

func clineFrame(transcript string) string {
	edge := strings.Repeat("─", 100)
	return transcript + "\n\n" + edge + "\n❯ Ask anything...\n" + edge + "\x1b[A\x1b[3G"
}

func TestClineWorksUntilItsTotalsShow(t *testing.T) {
	const totals = "\n\n 1.23s | 10 tokens | 1 iteration"
	start := func() *bench {
		b := newBench(t, "cline")
		b.show(clineFrame(" * A resumed session."))
		b.expectState(queue.Ready)
		b.show(clineFrame(" ⠋ Thinking..."), clineFrame("   the middle of a long reply"), clineFrame(" * Before a tool."))
		b.expectState(queue.Working)
		return b
	}

	b := start()
	b.show(clineFrame(" * A reply." + totals))
	b.expectEnds(queue.Clean)

	b = start()
	b.show(clineFrame(" *Error: refused" + totals))
	b.expectEnds(queue.Failed)

	b = start()
	b.press("esc")
	b.show(clineFrame(" * Half a"), clineFrame(" * Half a"+totals))
	b.expectEnds(queue.Cancelled)
}

func TestADenialStopsTheQueueAlthoughTheAgentCarriesOn(t *testing.T) {
	for answer, want := range map[string]queue.TurnEnded{"Approved": queue.Clean, "Rejected": queue.Cancelled} {
		b := newBench(t, "kimi")
		const editor = "\n\n ╭─────╮\n │ >   │\n ╰─────╯\x1b[A\x1b[6G"
		b.show(status("state=idle")+editor, status("state=working")+editor, status("state=blocked"))
		b.show(status("state=working") + " ❯ one\n   " + answer + ": touch x" + editor)
		b.Report([]byte("state=done"))
		b.pass(0)
		b.expectEnds(want)
	}
}

func TestAReportWrappedForTmuxIsRead(t *testing.T) {
	for output, want := range map[string]string{
		"\x1bPtmux;\x1b\x1b]7501;state=done\x1b\x1b\\\x1b\\": "state=done",
		"\x1bPtmux;\x1b\x1b]7501;state=done\a\x1b\\":         "state=done",
		"\x1bPtmux;\x1b\x1b]9;hello\a\x1b\\":                 "",
	} {
		var scanner vt.Scanner
		scanner.Feed([]byte(output))
		body, ok := ReportForTmux(scanner.Next())
		if string(body) != want || ok != (want != "") {
			t.Errorf("%q is read as %q, %t", output, body, ok)
		}
	}
}
