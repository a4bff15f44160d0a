package question

import "testing"

func TestTheseRepliesAsk(t *testing.T) {
	for _, reply := range []string{
		"That would drop the users table. Should I go ahead?",
		"Done.\n\nShall I push? Just say so.\n",
		"**Should I delete `old.go`?**",
		"(Or did you mean the other one?)",
		"Which do you want?\n\n1. Keep it\n\n2. Drop it",
		"Two things:\n- Which database?\n- Tell me the port.",
		"May I run this?\n\n```sh\nrm -rf build\n```",
		"Should I post it to https://example.com/a?",
		"Dois-je continuer ?",
		"続けますか？",
	} {
		if !Closes(reply) {
			t.Errorf("%q asks something", reply)
		}
	}
}

func TestTheseRepliesDoNot(t *testing.T) {
	for _, reply := range []string{
		"",
		"Done.",
		"Why did it fail? A typo.\n\nIt is fixed.",
		"It now uses `valid?`",
		"The pattern is ``a`b? c``.",
		"See https://example.com/search?q=1",
		"See [the page](https://example.com/a?) for more.",
		"It reads user?.name, or x ? y : z.",
		"Done:\n\n```ruby\nputs list.empty?\n\nok?\n```",
		"Done:\n\n````\n```\nok?\n```\n````",
		"Done:\n\n~~~\nstill open?",
		"Done:\n\n    list.empty?",
		"It prints:\n\n> Are you sure?",
		"## What changed?\nThe parser.",
	} {
		if Closes(reply) {
			t.Errorf("%q asks nothing", reply)
		}
	}
}
