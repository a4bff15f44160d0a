package shell

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestATailIsWhatTheScreenWouldSay(t *testing.T) {
	mark := "\x1b[1m\x1b[7m%\x1b[27m\x1b[0m" + strings.Repeat(" ", 79) + "\r \r"
	for raw, want := range map[string]string{
		"\x1b[31mred\x1b[m\r\n":       "red\n",
		"10%\r20%\x1b[1Gdone\r\nnext": "done\nnext",
		"naïve\b\b\bive":              "naive",
		"one\r\ntwo" + mark:           "one\ntwo",
		"one\r\n" + mark:              "one\n",
	} {
		var o tail
		o.add([]byte(raw))
		if got, cut := o.text(); got != want || cut {
			t.Errorf("%q gave %q (cut: %t), want %q", raw, got, cut, want)
		}
	}
}

func TestALongTailKeepsItsLastWholeLines(t *testing.T) {
	var raw []byte
	var all strings.Builder
	for i := range 50_000 {
		raw = fmt.Appendf(raw, "\x1b[32mline\x1b[m %d\r\n", i)
		fmt.Fprintf(&all, "line %d\n", i)
	}
	for _, size := range []int{7, 4096, 32 << 10} {
		var o tail
		for part := range slices.Chunk(raw, size) {
			o.add(part)
		}
		got, cut := o.text()
		if n := len(got); !cut || n > maxOutput || n < maxOutput-20 || !strings.HasSuffix(all.String(), "\n"+got) {
			t.Errorf("in reads of %d: cut %t, %d bytes from %.30q", size, cut, n, got)
		}
	}
}
