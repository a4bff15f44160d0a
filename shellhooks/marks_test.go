package shellhooks

import (
	"strings"
	"testing"
	"time"

	"lineup/internal/lib/deadline"
)

// FuzzMarks checks that no marks panic, and that none without the nonce count.
func FuzzMarks(f *testing.F) {
	f.Add("ready;;0;key\nack\nloaded\nstart\nend;1;\ndrained\nready;1;0;key")
	f.Add("part;AAAAAAAAMQB4AA==\nlaunch\nanswered;Hg==\nhello\ndir")
	f.Add("startup;%zz\nready\nack\nloaded;private\nstart\ncd;1;x\nleft;%2F\nready;1;1;unhooked\nnodir\ncd\nleft")
	f.Fuzz(func(t *testing.T, marks string) {
		var clock deadline.Clock
		clock.Set(time.Unix(1, 0))
		for _, nonce := range []string{testNonce, "guess"} {
			r := NewRunner(testNonce, &clock)
			r.Run(Command{Text: "cd x; ls"})
			for mark := range strings.SplitSeq(marks, "\n") {
				r.Mark([]byte(nonce + ";" + mark))
				call := r.Call()
				if call != nil {
					call.Whole(marks)
				}
				keys, result := r.Advance()
				acted := keys != nil || result != nil || call != nil || r.Started()
				if acted && nonce != testNonce {
					t.Fatalf("%q was believed", mark)
				}
			}
		}
	})
}

func TestAnInterruptThatTheShellMissedIsSentAgain(t *testing.T) {
	var clock deadline.Clock
	clock.Set(time.Unix(1, 0))
	r := NewRunner(testNonce, &clock)
	r.Run(Command{Text: "echo 'open"})
	for _, mark := range []string{"ready;;0;key", "ack", "loaded", "more"} {
		r.Mark([]byte(testNonce + ";" + mark))
		r.Advance()
	}
	keys, _ := r.Advance()
	if keys != nil {
		t.Errorf("sent %q without waiting", keys)
	}
	clock.Set(clock.Now().Add(retryWait))
	keys, _ = r.Advance()
	if string(keys) != interrupt {
		t.Errorf("sent %q, want an interrupt", keys)
	}
}
