package plan

import (
	"slices"
	"strings"
	"testing"
)

const sample = `# A plan

1. first
   goes on
     indented

   after a gap
- [x] done
  - !skipped too
* [ ] !make test
+ /gate --fix go vet
![a picture](x.png)
-not a bullet
!cat <<E
	text
	E
`

func TestAPlanReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := []string{
		"prompt first\ngoes on\n  indented\n\nafter a gap", "command make test", "prompt /gate --fix go vet", "prompt ![a picture](x.png)",
		"prompt -not a bullet", "command cat <<E\ntext\nE",
	}
	for _, text := range []string{sample, strings.TrimSpace(sample), strings.ReplaceAll(sample, "\n", "\r\n"), strings.ReplaceAll(sample, "\n", "\r"), sample + " \n\n",
		strings.NewReplacer("first", "first ", "* [ ] ", "\x1b[32m*\u00a0[\u00a0]\x1b[m\u00a0").Replace(sample),
	} {
		p, err := Parse(text)
		var got []string
		for _, row := range p.Rows {
			got = append(got, row.Kind.String()+" "+row.Text)
		}
		if err != nil || !slices.Equal(got, want) || !slices.Equal(p.Lines, []int{3, 10, 11, 12, 13, 14}) {
			t.Errorf("%q: %q at %v, %v", text, got, p.Lines, err)
		}
	}
}

func TestMarkdownThatIsNoStepNeverRuns(t *testing.T) {
	for _, markup := range []string{
		"<!--\n- !hidden\n-->", "<!-- - !hidden\n\n```\n- !too -->", "- [ ] <!-- !hidden -->", "\n---", "* * *", "___", "\n====",
	} {
		for _, text := range []string{"- one\n" + markup + "\n!two", "---\ntitle: x\ntags:\n- !hidden\n---\none\n" + markup + "\n!two"} {
			p, err := Parse(text)
			if err != nil || len(p.Rows) != 2 || p.Rows[0].Line() != "one" || p.Rows[1].Line() != "!two" || p.Lines[1] != strings.Count(text, "\n")+1 {
				t.Errorf("%q: %+v, %v", text, p, err)
			}
		}
	}
}

func TestMarkupWithinARowIsItsText(t *testing.T) {
	const row = "mend ```this``` <!-- and -->\n```\n<!--\n---\n-->\n```"
	if p, err := Parse(strings.ReplaceAll(row, "\n", "\n  ")); err != nil || len(p.Rows) != 1 || p.Rows[0].Text != row {
		t.Errorf("%+v, %v", p, err)
	}
}

func TestAMistakeNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"!make\n  - clean up":            "2: a bullet under a command",
		"- /gate make\n\n  1. x":         "3: a bullet under a command",
		"# title\n  stray":               "2: this line is indented",
		"- like this\n```sh\n!rm x\n```": "2: each line in this code fence",
		"A title\n====":                  "2: this makes a heading",
		"one\n<!--\n!two":                "2: this comment has no -->",
		"<!-- one --> two":               "1: text follows",
		"one <!--\n!two\n-->":            "3: this ends a comment",
		"one\nt\x00w\x00o\x00":           "2: this is not UTF-8",
		"caf\ufffd in Windows-1252":      "1: this is not UTF-8",
	} {
		if _, err := Parse(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse(text)
		if err != nil && p.Rows != nil || len(p.Rows) != len(p.Lines) || !slices.IsSorted(p.Lines) {
			t.Fatalf("%+v, %v", p, err)
		}
	})
}
