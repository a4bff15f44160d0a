package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"lineup/queue/row"
)

func parse(text string, by By) (Plan, error) {
	return Parse(File{Name: "plan", Text: text}, Options{Syntax: row.Default(), By: by})
}

func mustParse(t *testing.T, text string, by By) Plan {
	t.Helper()
	p, err := parse(text, by)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return p
}

// outline writes each entry as its rows, joined by " + ".
func outline(p Plan) []string {
	var entries []string
	for _, entry := range p.Entries {
		var rows []string
		for _, r := range entry.Rows {
			rows = append(rows, r.Typed.Line())
		}
		entries = append(entries, strings.Join(rows, " + "))
	}
	return entries
}

type example struct {
	name string
	by   By
	text string
	want []string
}

func checkExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			got := outline(mustParse(t, e.text, e.by))
			if !slices.Equal(got, e.want) {
				t.Errorf("got  %q\nwant %q", got, e.want)
			}
		})
	}
}

func TestTheFirstRuleThatFitsDecidesWhatATaskIs(t *testing.T) {
	checkExamples(t, []example{{
		name: "named sections, whole",
		text: "# Plan\n\nIntro.\n\n## Task 1: Parse\n\n- [ ] test\n- [x] code\n\n### Step 1\n\n| a | b |\n|---|---|\n\n---\n\n" +
			"## Task 2: Done\n\n- [x] all\n- /gate old\n\n## **Task 3** Ship\n\nDo it.\n\n/gate make\n\n## Wrap-up\n\n- [ ] stray\n",
		want: []string{"Task 1: Parse\n\n- [ ] test\n- [x] code\n\n### Step 1\n\n| a | b |\n|---|---|", "**Task 3** Ship\n\nDo it. + /gate make"},
	}, {
		name: "no-break spaces",
		text: "##\u00a0Task\u00a01\na\n## Task 2\nb\n",
		want: []string{"Task\u00a01\na", "Task 2\nb"},
	}, {
		name: "a story's title is not its only task",
		text: "# Story 4: Search\n\n## Task 1\na\n## Task 2\nb\n",
		want: []string{"Task 1\na", "Task 2\nb"},
	}, {
		name: "boxes at any depth",
		text: "Intro.\n\n- [ ] a\n  - [ ] a1\n- [x] b\n  - [ ] b1\n  - detail of b\n- c\n\n## More\n\n- a note\n  - [ ] d\n",
		want: []string{"a\n- [ ] a1", "b1", "c", "d"},
	}, {
		name: "only a heading or text ends a list",
		text: "- [ ] a\n#comment\n- b\n\n---\n1. c\n# More\n- a note\n",
		want: []string{"a", "b", "c"},
	}, {
		name: "other marks",
		text: "- [-] dropped\n  - !never\n- [v] checked\n- [ ]* optional\n- [] empty\n- [X] done\n- [x](http://link) a link\n",
		want: []string{"optional", "empty", "[x](http://link) a link"},
	}, {
		name: "a group whose boxes are all ticked",
		text: "- [ ] a\n- group\n  - [x] b\n",
		want: []string{"a"},
	}, {
		name: "boxes in headings",
		text: "## [ ] Phase 1\n### [x] 1. a\n### [ ] 2. b\nc\n## Verification\n- [ ] it works\n",
		want: []string{"2. b\nc"},
	}, {
		name: "boxes under numbered headings",
		text: "## 1. Code\n- [ ] 1.1 a\n## 2. Verification\n- [ ] 2.1 b\n",
		want: []string{"1.1 a", "2.1 b"},
	}, {
		name: "a box with only prose before it",
		text: "**Goal**: x\n- [ ] a\n\n**Checkpoint**: y\n## Order\n- a first\n",
		want: []string{"a"},
	}, {
		name: "innermost numbered sections",
		text: "# 10 ideas\n## 1. Overview\nx\n## 2. Work\nAbout.\n### 2.1 Cache\n- a\n### 2.2 Pool\nb\n## 3. Ship\nc\n",
		want: []string{"2.1 Cache\n- a", "2.2 Pool\nb", "3. Ship\nc"},
	}, {
		name: "items",
		text: "Title\n=====\n\n1. a\n  - two spaces nest\n\n  and continue\n2. b\n\n## More\n\n * c\n * #12 d\n",
		want: []string{"a\n- two spaces nest\n\nand continue", "b", "c", "#12 d"},
	}, {
		name: "lines",
		text: "#comment\na\n  goes on\nb\n\n![picture](x.png)\n-no bullet\n!make\n",
		want: []string{"a\ngoes on", "b", "![picture](x.png)", "-no bullet", "!make"},
	}, {
		name: "bullets, boxes and bare commands together",
		text: "# Skipped.\n- [x] this is done\n- [ ] port the parser.\n  Indented lines continue a row.\n1. /gate --fix go test ./...\n!git commit -am 'Port the parser'\n",
		want: []string{"port the parser.\nIndented lines continue a row.", "/gate --fix go test ./...", "!git commit -am 'Port the parser'"},
	}})
}

func TestTheUserCanSayWhatATaskIs(t *testing.T) {
	const text = "# Ideas\n\n## Import\n\nIt is slow.\n\n- profile\n- [ ] cache\n\n## Export\n\nAdd CSV.\n"
	checkExamples(t, []example{
		{"heading", ByHeading, text, []string{"Import\n\nIt is slow.\n\n- profile\n- [ ] cache", "Export\n\nAdd CSV."}},
		{"phases", ByHeading, "## Why\nx\n## How\n### Phase 1\na\n### Phase 2\nb\n", []string{"Phase 1\na", "Phase 2\nb"}},
		{"item", ByItem, text, []string{"profile", "cache"}},
		{"line", ByLine, text, []string{"It is slow.", "profile", "cache", "Add CSV."}},
		{"line after an item", ByLine, "- a\nb\n", []string{"a", "b"}},
		{"box", ByBox, "## Task 1\n- [ ] a\n- [ ] b\n", []string{"a", "b"}},
	})
}

func TestSomeSectionsHoldNoTasks(t *testing.T) {
	for _, heading := range []string{
		"## Out of scope", "## 5. Non-Goals", "## ✅ Done", "## Notes:", "## **Future work** (v2)", "## What we're NOT doing",
		"\n**Out of scope:**", "- Out of scope:\n ",
	} {
		text := "## Now\n- [ ] a\n" + heading + "\n  - [ ] b\n  - !rm x\n## Next\n- [ ] c\n"
		got := outline(mustParse(t, text, ByShape))
		if !slices.Equal(got, []string{"a", "c"}) {
			t.Errorf("%q: %q", heading, got)
		}
	}
	checkExamples(t, []example{
		{"a name that only starts alike", ByShape, "## Notes editor\n- a\n", []string{"a"}},
		{"boxes under Done choose no rule", ByShape, "## Todo\n- a\n## Done\n- [x] b\n", []string{"a"}},
		{"criteria choose no rule", ByShape, "## 1. a\n## Success criteria\n- [ ] fast\n- /gate make\n", []string{"1. a", "/gate make"}},
		{"tasks under an overview", ByShape, "## Overview\n### Task 1\na\n", []string{"Task 1\na"}},
	})
}

func TestACommandIsARowOfItsOwn(t *testing.T) {
	checkExamples(t, []example{
		{"nested", ByShape, "- a\n  - b\n    - /gate make\n  !push\n  more\n", []string{"a\n- b\nmore + /gate make + !push"}},
		{"deeply indented", ByShape, "- a\n        - /gate make\n", []string{"a + /gate make"}},
		{"backticks", ByShape, "- `/gate a`\n- !`b c`\n- /gate --fix `d`\n- ``!e `f` g``\n", []string{"/gate a", "!b c", "/gate --fix d", "!e `f` g"}},
		{"substitution", ByShape, "!`npm bin`/tsc\n!echo `date`\n", []string{"!`npm bin`/tsc", "!echo `date`"}},
		{"comment", ByShape, "!a <!-- slow -->\n!grep ' <!-- x -->' f\n", []string{"!a", "!grep ' <!-- x -->' f"}},
		{"under a command", ByShape, "- !a\n  - !b\n", []string{"!a", "!b"}},
		{"continued", ByShape, "!a &&\n  ! b \\\n  > c\n", []string{"!a &&\n! b \\\n> c"}},
		{"here-document", ByShape, "!cat <<E\n  # a\n\n      b\n  <!-- c -->\n  !d\n  E\n", []string{"!cat <<E\n# a\n\n    b\n<!-- c -->\n!d\nE"}},
		{"among notes", ByShape, "Intro.\n\n!a\n\n- [ ] b\n- [ ] !c\n- [x] !d\n", []string{"!a", "b", "!c"}},
		{"under a ticked step", ByShape, "- [ ] a\n  - [x] b\n    - !c\n", []string{"a\n- [x] b"}},
		{"not a comparison", ByShape, "- check that err\n  != nil\n", []string{"check that err\n!= nil"}},
	})
}

func TestTheUsersQueueWordStartsARow(t *testing.T) {
	p, err := Parse(File{Text: "- a\n  - /later !b\n  - /queue !c\n"}, Options{Syntax: row.Syntax{QueueWord: "/later"}})
	if err != nil || !slices.Equal(outline(p), []string{"a\n- /queue !c + /later !b"}) {
		t.Errorf("%q, %v", outline(p), err)
	}
}

func TestNothingInCodeOrACommentRuns(t *testing.T) {
	for _, hidden := range []string{
		"<!--\n- !hidden\n-->", "<!-- - !hidden\n\n```\n- !too -->", "- [ ] <!-- !hidden -->", "\n[//]: # (!hidden)",
		"```\n!hidden\n- [ ] x\n```", "~~~\n```\n!hidden\n~~~", "  ```\n  !hidden\n  ```", "        ```\n        !hidden\n        ```",
		"\nText:\n\n    !hidden", "\n> !hidden\n> - [ ] x", "<pre>\n!hidden\n</pre>", "\n<details>\n```\n!hidden\n```\n</details>",
		"<!--" + strings.Repeat(" !hidden", 99) + "-->", "<!--\n!hidden\n" + strings.Repeat("-", 300) + ">",
		"  note <!-- a\n  !hidden\n  -->", "\na | b\n--|--\n!hidden | x",
	} {
		text := "---\ntags:\n- !hidden\n---\n- [ ] one\n" + hidden + "\n\n!two\n"
		rows := mustParse(t, text, ByShape).Rows()
		if len(rows) != 2 || rows[0].Typed.Kind != row.Prompt || rows[1].Typed.Line() != "!two" || rows[1].Line != strings.Count(text, "\n") {
			t.Errorf("%q: %+v", hidden, rows)
		}
	}
}

func TestMarkupWithinARowIsItsText(t *testing.T) {
	const prompt = "mend ```this``` <!-- and -->\n```\n<!--\n---\n\n\n-->\n```"
	got := outline(mustParse(t, strings.ReplaceAll(prompt, "\n", "\n  "), ByShape))
	if !slices.Equal(got, []string{prompt}) {
		t.Errorf("%q", got)
	}
}

func TestAPlanReadsTheSameHoweverItWasSaved(t *testing.T) {
	const sample = "# A plan\n\n1. first\n   goes on\n     indented\n\n   after a gap\n- [x] done\n  - !skipped too\n* [ ] !make test\n" +
		"+ /gate --fix go vet\n!cat <<E\n\ttext\n\tE\n"
	want := []string{"first\ngoes on\n  indented\n\nafter a gap", "!make test", "/gate --fix go vet", "!cat <<E\ntext\nE"}
	for _, text := range []string{
		sample,
		strings.TrimSpace(sample),
		sample + " \n\n",
		strings.ReplaceAll(sample, "\n", "\r\n"),
		strings.ReplaceAll(sample, "\n", "\r"),
		strings.Replace(sample, "# A plan", "#\u00a0A plan", 1),
		strings.NewReplacer("first", "first ", "* [ ] ", "\x1b[32m*\u00a0[\u00a0]\x1b[m\u00a0").Replace(sample),
	} {
		p := mustParse(t, text, ByShape)
		var lines []int
		for _, r := range p.Rows() {
			lines = append(lines, r.Line)
			if !r.Typed.Planned {
				t.Errorf("%+v is not marked as planned", r)
			}
		}
		if !slices.Equal(outline(p), want) || !slices.Equal(lines, []int{3, 10, 11, 12}) {
			t.Errorf("%q: %q at %v", text, outline(p), lines)
		}
	}
}

func TestARefusalNamesItsLineAndItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"- keep the\nold one.":                            "plan:2: this line could continue",
		"- [x] a\n  b\nc":                                 "plan:3: this line could continue",
		"# Ideas\n\nIt is slow.\n\n- profile":             "plan:3: cannot tell if this text",
		"### 1-1. a\n### 1-2. b\n## End\n- [ ] both work": "plan:4: cannot tell if these boxes",
		"## Steps\n1. a\n## Test plan\n- [ ] it works":    "plan:4: cannot tell if these boxes",
		"- [ ] a\n## Order\n### Step 1\nDo a first.":      "plan:3: cannot tell if the tasks",
		"The import takes far\ntoo long.":                 "plan:1: this looks like a wrapped paragraph",
		"- like this\n```sh\n!rm x\n```":                  "plan:2: cannot tell if this text",
		"a\n\n| a | b |\n|---|---|":                       "plan:3: cannot tell if this text",
		"a\n\nb\n---\nc":                                  "plan:4: this makes a heading",
		"!make\n  - clean up":                             "plan:2: a bullet under a command",
		"- /gate make\n\n  1. x":                          "plan:3: a bullet under a command",
		"- !make\n  ```\n  rm x\n  ```":                   "plan:2: a code block under a command",
		"- `!important` must go":                          "plan:1: cannot tell if this is a command",
		"- [ ] a\n  ```\n!rm x\n  ```":                    "plan:2: this code fence is never closed",
		"## Task 1\n```\n## Task 2":                       "plan:2: this code fence is never closed",
		"one\n<!--\n!two":                                 "plan:2: this comment has no -->",
		"<!-- one --> two":                                "plan:1: text follows",
		"- one <!--\n- !two\n-->":                         "plan:3: this ends a comment",
		"[//]: # (\n!two\n)":                              "plan:1: this comment does not end",
		"one\n\n/gate --fix=x":                            "plan:3: usage: /gate COMMAND",
		"one\nt\x00w\x00o\x00":                            "plan:2: this is not UTF-8",
		"caf\ufffd in Windows-1252":                       "plan:1: this is not UTF-8",
		"{\n  \"stories\": []\n}":                         "plan:1: this is JSON",
		`[{"title": "a"}]`:                                "plan:1: this is JSON",
		"# Only a title\n":                                "plan has no tasks",
		"## Notes\n- a\n":                                 `plan has no tasks; skipped the text under "Notes"`,
		"a\n" + strings.Repeat("x", row.MaxBytes+1):       "plan:2: a row holds at most 1 MiB",
	} {
		_, err := parse(text, ByShape)
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.80q: %v", text, err)
		}
	}
}

func TestTheSummarySaysWhatWasFoundAndSkipped(t *testing.T) {
	for text, want := range map[string]string{
		"a\n!b\n":                         "1 task (one per line) and 1 other row",
		"- [x] a\n":                       "0 tasks; skipped 1 ticked",
		"- [ ] a\n## Docs\n1. b":          "1 task (one per box); skipped 1 list item without a checkbox (line 3)",
		"## Task 1\n## End\n- [ ] stray ": "1 task (one per heading); skipped 1 open box outside the tasks",
		"Intro.\n\n- [ ] a\n- [ ] b\n- [x] c\n- [-] d\n## Out of scope\n- !e": `2 tasks (one per box); skipped 1 ticked, 1 with another mark, 1 line of notes, the text under "Out of scope", 1 command in skipped text`,
	} {
		if got := mustParse(t, text, ByShape).Summary(); got != want {
			t.Errorf("%q: %s", text, got)
		}
	}
}

func TestOnlyAPlanWithNotesIsNamedInItsPrompts(t *testing.T) {
	for text, want := range map[string]bool{
		"# Title\n<!-- x -->\n- [ ] a\n- [x] b\n  - detail\n": false,
		"Intro.\n\n- [ ] a\n":           true,
		"- a\n## Non-goals\n- b\n":      true,
		"Intro.\n\n- [ ] /model opus\n": false,
	} {
		p, err := Parse(File{AgentPath: "docs/plan.md", Text: text}, Options{})
		if err != nil || strings.Contains(outline(p)[0], "docs/plan.md") != want {
			t.Errorf("%q: %q, %v", text, outline(p), err)
		}
	}
}

func TestAnEntryHasAPlainTitleAndItsBoxes(t *testing.T) {
	p := mustParse(t, "- [ ] **Fix** `a_b` in [the parser](x.md):\n  - [x] a\n  - [ ] b\n- [ ] "+strings.Repeat("long ", 30), ByShape)
	if first := p.Entries[0]; first.Title != "Fix a_b in the parser" || !slices.Equal(first.Boxes, []int{1, 3}) {
		t.Errorf("%+v", first)
	}
	if long := p.Entries[1].Title; len(long) > 72 || !strings.HasSuffix(long, "...") {
		t.Errorf("%q", long)
	}
}

func TestAKeyFindsItsEntryInAnEditedPlan(t *testing.T) {
	before := mustParse(t, "- [ ] same\n- [ ] same\n- [ ] last\n", ByShape).Entries
	after := mustParse(t, "# New\n- [ ] added\n- [x] same\n- [ ] same\n  more\n* [ ] last ✅\n", ByShape).Entries
	if before[0].Key == before[1].Key || before[1].Key != after[1].Key || before[2].Key != after[2].Key {
		t.Errorf("%+v\n%+v", before, after)
	}
}

func TestEachFileOfAFolderIsOneTask(t *testing.T) {
	p, err := ParseFolder("dir", []File{
		{Name: "dir/1.md", Text: "# Retries\n\nTwice,\nat most.\n\n- on a 503\n- /gate make\n"},
		{Name: "dir/2.md", Text: "# Cache\n- [x] a\n"},
		{Name: "dir/notes.md", Text: "# Notes\nIt is slow.\n"},
		{Name: "dir/3.txt", Text: "\nWrite the docs\n"},
		{Name: "dir/4.md", Text: "!git push\n"},
		{Name: "dir/5.md", Text: ""},
	}, row.Default())
	want := []string{"Retries\n\nTwice,\nat most.\n\n- on a 503 + /gate make", "Write the docs", "!git push"}
	if err != nil || !slices.Equal(outline(p), want) {
		t.Errorf("%q, %v", outline(p), err)
	}
}

func TestAPlanOverALimitIsRefused(t *testing.T) {
	if p := mustParse(t, strings.Repeat("- [ ] a\n  - b\n", MaxRows), ByShape); len(p.Entries) != MaxRows {
		t.Errorf("%d entries", len(p.Entries))
	}
	for text, want := range map[string]error{
		strings.Repeat("row\n", MaxRows+1):                              ErrTooManyRows,
		strings.Repeat("a\n", MaxBytes/2):                               ErrTooManyLines,
		strings.Repeat("- a\n", MaxLines):                               errTooComplex,
		strings.Repeat("> ", 100_000):                                   errTooComplex,
		strings.Repeat("- ", 20) + "a" + strings.Repeat("\n", MaxLines): errTooComplex,
	} {
		_, err := parse(text, ByShape)
		if !errors.Is(err, want) {
			t.Errorf("%.20q: %v", text, err)
		}
	}
}

// BenchmarkLargePlans reads plans that are as large, or as awkward, as the limits allow.
func BenchmarkLargePlans(b *testing.B) {
	fill := func(unit string) string {
		if !strings.HasSuffix(unit, "\n") {
			unit = strings.Repeat(unit, (row.MaxBytes-1)/len(unit)) + "\n"
		}
		return strings.Repeat(unit, min(MaxBytes/len(unit), MaxLines-1))
	}
	var stairs strings.Builder
	for depth := range 3000 {
		fmt.Fprintf(&stairs, "%*s- a\n", 2*depth, "")
	}
	for name, text := range map[string]string{
		"short lines": strings.Repeat("a\n", MaxBytes/2),
		"lines":       fill(strings.Repeat("word ", 16) + "\n"),
		"long items":  fill("- [ ] " + strings.Repeat("word ", 320) + "\n"),
		"items":       fill("- [ ] a\n"),
		"headings":    fill("## Task 1\n"),
		"numbered":    fill("## 1. " + strings.Repeat("a ", 200) + "\n"),
		"labels":      fill("Notes:\n"),
		"capitals":    "A\n" + fill("a\n"),
		"long lines":  fill("a"),
		"brackets":    fill("["),
		"backticks":   fill("`a``"),
		"dashes":      fill("- "),
		"links":       fill("[a]: " + strings.Repeat("b.", 40) + " c\n"),
		"tables":      fill("|-|-|\n"),
		"comments":    fill("a <!--\n"),
		"indent":      fill(strings.Repeat(" ", 1000) + "a\n"),
		"stairs":      stairs.String(),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = parse(text, ByShape)
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add("# A\n\n- [ ] a\n  - /gate b\n\n```\n!c\n```\n<!--\n-->\n## Task 1\nd\n---\n> e\n\n\tf\n", uint8(0))
	f.Fuzz(func(t *testing.T, text string, by uint8) {
		p, err := parse(text, By(by)%(ByFile+1))
		if err != nil {
			return
		}
		boxes := Boxes(text)
		keys := map[Key]bool{}
		for _, entry := range p.Entries {
			if keys[entry.Key] || len(entry.Rows) == 0 {
				t.Fatalf("%+v", entry)
			}
			keys[entry.Key] = true
			for _, line := range entry.Boxes {
				if !slices.ContainsFunc(boxes, func(b Box) bool { return b.Line == line && b.Mark == Open }) {
					t.Fatalf("the box on line %d cannot be found again", line)
				}
			}
		}
	})
}
