package plan

import (
	"fmt"
	"strings"
	"testing"
)

func TestSettingMarksChangesNothingElse(t *testing.T) {
	got := SetMarks("\ufeff- [ ] a [ ]\r\n  1. [X] b\r## [ ] c\n- [ ] d", map[int]Mark{1: Ticked, 2: Open, 3: Ticked})
	if want := "\ufeff- [x] a [ ]\r\n  1. [ ] b\r## [x] c\n- [ ] d"; got != want {
		t.Errorf("%q", got)
	}
}

func TestABoxIsFollowedThroughAnEdit(t *testing.T) {
	const before = "## One\n- [ ] write it\n- [ ] test\n## Two\n- [ ] add retries\n- [ ] test\n"
	// Each box is given as its new line: 0 if it is gone, and with ~ if it was reworded.
	for after, want := range map[string]string{
		before: "2 3 5 6",
		"## Two\n- [x] add retries\n- [ ] test\n## One\n- [ ] write it\n- [ ] test\n":                 "5 6 2 3",
		"## Two\n- [ ] add retries\n- [ ] test\n":                                                     "0 0 2 3",
		"## 1\n- [ ] write it\n- [ ] test\n## 2\n- [ ] add retries\n- [ ] test\n":                     "2 3 5 6",
		"## One\n- [ ] new\n- [x] **Write it** (see a.go)\n- [ ] test\n## Two\n- [ ] add retries\n":   "3 4 6 0",
		"## One\n- [ ] write it\n- [ ] test\n## Two\n- [x] added two retries\n- [ ] test\n- [ ] more": "2 3 ~5 6",
	} {
		var got []string
		for _, match := range Follow(Boxes(before), Boxes(after)) {
			place := fmt.Sprint(match.Line)
			if match.Reworded {
				place = "~" + place
			}
			got = append(got, place)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: %v, want %s", after, got, want)
		}
	}
}
