package profile

import (
	"strings"
	"time"
	"unicode/utf8"

	"lineup/wrap/agent/reply"
)

// opencode2 is OpenCode 2 under its second name. Its first is that of OpenCode 1.
func opencode2() Profile {
	p := withVersion2(opencode())
	p.Name = "opencode2"
	p.Package = "@opencode/cli"
	p.Tested = "2.2.5"
	p.Oldest = "2.1"
	p.Signals = "its own OSC 7501 reports, and its screen for how a turn ended"
	p.Prepare = nil
	return p
}

// withVersion2 makes OpenCode's profile fit version 2 as well.
//
// That version reports its state by itself, but says "idle" however a turn ends. A plugin
// could say more, but one that is added for a launch replaces those that the user lists.
func withVersion2(p Profile) Profile {
	p.BatchFlags = append(p.BatchFlags, "--completions")
	p.BatchCommands = append(p.BatchCommands, "api", "pair", "reload", "service", "update")
	p.Daemon = "--service"
	p.ToolVariable = "OPENCODE_SESSION_ID"
	p.Replies.Files = reply.Opencode2()
	p.Locate.Processes = append(p.Locate.Processes, "opencode2")

	p.ReportsSessions = true
	p.Revisions = append(p.Revisions, Revision{Reported: Idle, Message: re(`^$`), Means: Unclear})
	p.Transcript = Transcript{
		Gap:         1,
		FindOutcome: findOpencodeOutcome,
		Prompt:      re(`^ +┃`),
		Error:       re(`^ +Error: `),
	}
	p.Spinner = Sign{In: BelowEditor, Pattern: re(`\binterrupt\b`)}
	p.Jobs = append(p.Jobs, Sign{In: BelowEditor, Pattern: re(`\b(\d+) shells?\b`)})
	p.WakeWait = 2 * time.Second
	return p
}

// findOpencodeOutcome reads the caption that closes a turn: "Build · model · 7.3s".
//
// After any failure, the first word has the same grey as the rest. That is surer than the
// message above, which may be too long for the screen, or a notice about a usage limit.
func findOpencodeOutcome(v View) State {
	const separator = " · "
	const textIndent = 3
	s := v.Screen
	margin, _, _ := strings.Cut(s.Text(v.Editor.Top), "┃")
	barX := utf8.RuneCountInString(margin)
	textX := barX + textIndent

	y := v.Editor.Top - 2
	for y > 0 && s.Span(y, barX, textX+1) == "" {
		y--
	}
	width, _ := s.Size()
	caption := s.Span(y, textX, width)
	isCaption := s.Span(y, barX, textX) == "" && strings.Contains(caption, separator)
	if !isCaption {
		return Unclear
	}

	separatorX := textX
	for separatorX < width && s.Span(y, separatorX, separatorX+1) != "·" {
		separatorX++
	}
	nameColor := s.Foreground(y, textX)
	switch {
	case strings.Contains(caption, separator+"interrupted"):
		return Idle
	case nameColor != s.Foreground(y, separatorX):
		return Done
	case nameColor != 0:
		return Failed
	default:
		return Unclear
	}
}
