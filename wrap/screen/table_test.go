package screen

import (
	"fmt"
	"strings"
	"testing"

	"lineup/wrap/vt"
)

// several is enough strings to fill a table three times.
const several = 3 * 4096

func TestLinksOutlastAFullTable(t *testing.T) {
	link := func(uri string) string { return "\x1b]8;;" + uri + "\ax\x1b]8;;\a" }
	for name, padding := range map[string]int{"many": 0, "long": 1000} {
		s := New(20, 3).write(link("first") + "\r\n")
		for i := range several {
			s.write(link(fmt.Sprintf("%0*d", padding, i)) + "\r")
		}
		s.write(link("last"))
		for y, uri := range []string{"first", "last"} {
			if row := string(s.AppendRow(nil, y)); !strings.Contains(row, uri) {
				t.Errorf("%s: row %d paints as %.80q, without its link", name, y, row)
			}
		}
	}
}

func TestAccentsOutlastAFullTable(t *testing.T) {
	const first = "e\u0301"
	for name, consume := range map[string]func(*Screen, *vt.Scanner){"Apply": applyAll, "Run": runUnlimited} {
		s := New(20, 3).write(first)
		var scanner vt.Scanner
		for i := range several {
			accented := string(rune(0x4e00+i)) + "\u0302"
			scanner.Feed([]byte("\x1b[2H" + accented + "\x1b[K\r"))
			consume(s, &scanner)
			if s.Text(0) != first || s.Text(1) != accented {
				t.Fatalf("%s: after %d clusters, the rows are %+q and %+q", name, i, s.Text(0), s.Text(1))
			}
		}
	}
}
