package pane

import (
	"bytes"
	"fmt"

	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// The parameters of DSR and XTWINOPS, and of their replies.
const (
	reportStatus      = 5
	reportPosition    = 6
	sizeInCells       = 8
	reportSizeInCells = 18
)

// namePrefix starts the DCS in which a terminal gives its name.
const namePrefix = ">|"

// A topic is a question whose answer is the same for every child.
type topic uint8

const (
	noTopic topic = iota
	attributes
	secondaryAttributes
	version
	foreground
	background
	keyboard
	topicCount
)

// Answers replies to the queries of a child that no terminal hears. It goes by the child's
// shadow screen, and by what the user's terminal, if there is one, has been heard to say.
type Answers struct {
	heard [topicCount]string // the last reply on each topic
	name  string
}

// Hear notes a reply of the user's terminal.
func (a *Answers) Hear(t *vt.Token, raw string) {
	about := replyTopic(t)
	if about != noTopic {
		a.heard[about] = raw
	}
	if about == version {
		a.name = string(t.Data[len(namePrefix):])
	}
}

// TerminalName returns what the terminal calls itself, once it has said.
func (a *Answers) TerminalName() string { return a.name }

// ForgetColours is for when the terminal has changed its theme.
func (a *Answers) ForgetColours() {
	a.heard[foreground] = ""
	a.heard[background] = ""
}

// AsksAboutTerminal reports whether t is a query whose answer is the same for every child.
func AsksAboutTerminal(t *vt.Token) bool { return queryTopic(t) != noTopic }

// To returns the reply for the child whose shadow is s, if t is a query.
func (a *Answers) To(s *screen.Screen, t *vt.Token) string {
	if about := queryTopic(t); about != noTopic {
		return a.recall(s, about)
	}
	if t.Kind != vt.CSI {
		return ""
	}
	function := t.Function()
	n := t.Param(0, 0)
	switch {
	case function == vt.DSR && n == reportStatus:
		return ansi.DeviceStatusReport(ansi.ANSIStatusReport(0))
	case function == vt.DSR && n == reportPosition:
		return ansi.CursorPositionReport(s.Address())
	case function == vt.XTWINOPS && n == reportSizeInCells:
		cols, rows := s.Size()
		return ansi.WindowOp(sizeInCells, rows, cols)
	case function == vt.DECRQM:
		return ansi.ReportMode(ansi.DECMode(n), ansi.ModeSetting(s.ModeState(n)))
	}
	return ""
}

// recall answers as the terminal last did. A question that the terminal has never been
// heard to answer gets no reply, as from one that does not know it.
func (a *Answers) recall(s *screen.Screen, about topic) string {
	heard := a.heard[about]
	switch {
	case about == attributes && heard == "":
		// Programs wait for this one, to learn that the rest are not coming.
		const vt220, ansiColours = 62, 22
		return ansi.PrimaryDeviceAttributes(vt220, ansiColours)
	case about == keyboard && heard != "":
		return fmt.Sprintf("\x1b[?%du", s.KeyboardFlags())
	}
	return heard
}

func queryTopic(t *vt.Token) topic {
	if t.Kind == vt.OSC {
		switch string(t.Data) {
		case "10;?":
			return foreground
		case "11;?":
			return background
		}
	}
	if t.Kind != vt.CSI || t.Param(0, 0) != 0 {
		return noTopic
	}
	switch t.Function() {
	case vt.DA1:
		return attributes
	case vt.DA2:
		return secondaryAttributes
	case vt.XTVERSION:
		return version
	case vt.KittyQuery:
		return keyboard
	default:
		return noTopic
	}
}

func replyTopic(t *vt.Token) topic {
	switch {
	case t.Kind == vt.OSC && bytes.HasPrefix(t.Data, []byte("10;")):
		return foreground
	case t.Kind == vt.OSC && bytes.HasPrefix(t.Data, []byte("11;")):
		return background
	case t.Kind == vt.String && bytes.HasPrefix(t.Data, []byte(namePrefix)):
		return version
	case t.Kind == vt.CSI && t.Function() == vt.DA1Reply:
		return attributes
	case t.Kind == vt.CSI && t.Function() == vt.DA2:
		return secondaryAttributes
	case t.Kind == vt.CSI && t.Function() == vt.KittyQuery:
		return keyboard
	}
	return noTopic
}

// Unseen is the Sink of panes that are shown nowhere.
type Unseen struct{ answers Answers }

// Run applies plain output to a shadow screen.
func (*Unseen) Run(s *screen.Screen, output []byte) int { return s.Run(output, screen.NoLimit) }

// Output applies a token to a shadow screen, and answers it if it is a query.
func (u *Unseen) Output(s *screen.Screen, t *vt.Token, _ bool) string {
	s.Apply(t)
	return u.answers.To(s, t)
}
