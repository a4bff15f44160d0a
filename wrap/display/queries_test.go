package display

import "testing"

func TestTheVisibleChildIsNeverToldOfThePanel(t *testing.T) {
	for query, want := range map[string]string{
		csi + "18t":              csi + "8;6;20t",
		csi + "14t":              csi + "4;120;200t",
		csi + "?2048$p":          csi + "?2048;0$y",
		csi + "99H" + csi + "6n": csi + "6;1R",
	} {
		r := newRig(t, "XTerm", "")
		r.openInput()
		r.play(r.agent, query)
		if r.agent.input != want {
			t.Errorf("%q gets %q, want %q", query, r.agent.input, want)
		}
	}
}

func TestALateReplyGoesToTheChildThatAsked(t *testing.T) {
	r := newRig(t, "XTerm", "")
	shell := r.newHiddenChild()
	r.output(r.agent, "ab"+csi+"6n\x1b]11;?\a")
	r.Show(shell.Screen)
	r.flush()
	if !r.AwaitsReply() || !r.AwaitsPosition() {
		t.Fatal("no reply is awaited")
	}
	r.settle()
	if r.agent.input != csi+"1;3R\x1b]11;rgb:0/0/0\a" || shell.input != "" || r.AwaitsPosition() {
		t.Errorf("the agent got %q, and the shell %q", r.agent.input, shell.input)
	}
}

func TestAHiddenChildIsAnsweredWithoutTheTerminal(t *testing.T) {
	r := newRig(t, "XTerm", "")
	r.play(r.agent, "\x1b]11;?\a"+csi+"?u")
	for query, want := range map[string]string{
		"abc" + csi + "6n":       csi + "1;4R",
		csi + "5n":               csi + "0n",
		csi + "c":                csi + "?62;22c",
		csi + ">q":               "\x1bP>|XTerm\x1b\\",
		csi + "?25$p":            csi + "?25;1$y",
		csi + "?2004$p":          csi + "?2004;2$y",
		csi + ">3u" + csi + "?u": csi + "?3u",
		"\x1b]11;?\a":            "\x1b]11;rgb:0/0/0\a",
		"\x1b]10;?\a":            "", // the terminal has never been heard to answer this
	} {
		hidden := r.newHiddenChild()
		sent := r.play(hidden, query)
		if hidden.input != want || sent != "" {
			t.Errorf("%q gets %q, want %q; the terminal got %q", query, hidden.input, want, sent)
		}
	}
}

func TestAHiddenChildCanStillRingAndCopy(t *testing.T) {
	const forUser = "\a\x1b]9;done\a\x1b]52;c;YQ==\a"
	r := newRig(t, "XTerm", "")
	sent := r.play(r.newHiddenChild(), "text\x1b]2;title\a\x1b]52;c;?\a"+forUser)
	if sent != forUser {
		t.Errorf("the terminal got %q", sent)
	}
}

func TestAPositionThatOutputHasOvertakenIsAskedAgain(t *testing.T) {
	r := newRig(t, "XTerm", "")
	r.output(r.agent, "\x1b_Gpicture\x1b\\")
	r.terminal.write([]byte("\n\n")) // as the picture would
	r.flush()
	r.play(r.agent, "\r\n")
	if y := r.agent.Cursor().Y; y != 3 {
		t.Errorf("the shadow's cursor is on row %d, and the terminal's on %d", y, r.terminal.Cursor().Y)
	}
}
