// Package ui shows an engine on the user's terminal. It decides which child is on screen
// and who has the keyboard, lays the panel out, and tells the user when they are needed.
//
// It reads each conversation's snapshot and sends it commands. Its own state is only what
// the engine has no use for.
package ui

import (
	"log/slog"
	"slices"
	"time"

	"lineup/intercept"
	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/internal/lib/deadline"
	"lineup/prompt"
	"lineup/queue/row"
	"lineup/wrap/display"
	"lineup/wrap/effect"
	"lineup/wrap/engine"
	"lineup/wrap/pane"
)

// Options are what the user has configured, and what is known of their terminal.
type Options struct {
	Keymap *keymap.Map
	Theme  prompt.Theme
	// MaxHeight bounds the panel. With HidePanel, it shows only while it is open.
	MaxHeight int
	HidePanel bool
	Notifier  Notifier
	Terminal  Terminal
	// JobControl is set if there is a shell to come back from Ctrl-Z with.
	JobControl bool
	Debug      *slog.Logger
}

// A UI is the state of the user's terminal.
type UI struct {
	options Options
	clock   *deadline.Clock
	out     *effect.List
	panes   *pane.Set
	engine  *engine.Engine
	display *display.Display

	tabs    []*tab // in the order of the engine's conversations
	current *tab

	view     view
	keyboard keyboard
	layout   layout
	helpers  helpers
	reported terminalStatus
}

// A tab is the user's side of one conversation.
type tab struct {
	*engine.Conversation
	panel     *prompt.Panel
	router    *intercept.Router
	draft     draftKeeper
	attention attention
	// passing has the keys that are on their way from the panel to the agent.
	passing []keys.Key
}

// ChildRows returns how many of a window's rows the first child starts with.
func (o Options) ChildRows(rows int, wrapsShell bool) int {
	if wrapsShell {
		return rows
	}
	return rows - o.statusRows(rows)
}

// New takes over a terminal of the given size, and makes it the sink of the panes.
func New(o Options, e *engine.Engine, panes *pane.Set, cols, rows int, clock *deadline.Clock, out *effect.List) *UI {
	u := &UI{options: o, clock: clock, out: out, panes: panes, engine: e}
	u.current = u.addTab(e.First())
	u.layout.window = size{cols, rows}
	u.layout.applied = size{cols, rows}
	u.layout.height = rows - o.ChildRows(rows, e.WrapsShell())
	if u.connecting() {
		u.view.showing = block
	}
	first := u.viewed().Screen
	first.TakeBacklog()
	u.display = display.New(cols, rows, u.layout.height, first, o.Terminal.Name, o.Terminal.SafeScrollback)
	panes.SetSink(u.display)
	return u
}

func (u *UI) addTab(c *engine.Conversation) *tab {
	t := &tab{
		Conversation: c,
		panel:        prompt.New(c, prompt.Options{Keymap: u.options.Keymap, Theme: u.options.Theme}, u.clock),
		router:       intercept.NewRouter(u.options.Keymap, u.clock),
	}
	u.tabs = append(u.tabs, t)
	return t
}

func (u *UI) tabOf(c *engine.Conversation) *tab {
	return u.tabs[slices.IndexFunc(u.tabs, func(t *tab) bool { return t.Conversation == c })]
}

// Inform tells the engine what it needs to know of the screen.
func (u *UI) Inform() {
	usable := u.helpers.editor == nil && !u.tooSmall()
	for _, t := range u.tabs {
		t.SetInputFree(t == u.current && usable && t.panel.InputEmpty())
	}
	if first := u.tabs[0]; !first.HasAgent() {
		first.Shell().SetWatched(first == u.current)
	}
}

// Advance catches up with the engine, and reports whether the engine must now catch up with it.
func (u *UI) Advance() bool {
	hadNews := u.TakeEvents()
	u.expireImageCheck()
	for _, t := range u.tabs {
		t.panel.Advance()
		u.keepDraft(t)
		u.passKeys(t)
	}
	u.serveFiles()
	u.current.panel.SetLoadingFiles(u.helpers.files.lister != nil)
	u.chooseView()
	return hadNews
}

// TakeEvents acts on what has happened in the engine, and reports whether anything has.
func (u *UI) TakeEvents() bool {
	events := u.engine.TakeEvents()
	for _, event := range events {
		if _, opened := event.News.(engine.Opened); opened {
			u.addTab(event.In)
		}
		u.handle(u.tabOf(event.In), event.News)
	}
	return len(events) > 0
}

func (u *UI) handle(t *tab, news engine.News) {
	switch news := news.(type) {
	case engine.Opened:
		if t.Host() == nil { // a guest works off screen
			u.show(t)
		}
	case engine.Connected:
		u.leaveShell()
	case engine.Closed:
		u.closeTab(t, news.Summary)
	case engine.Sent:
		u.followRow(t, news.Row)
	case engine.Entered:
		t.panel.Remember(row.Row{Text: news.Text})
	case engine.KeysReturned:
		u.keyboard.retype(news.Keys, news.TypedAt)
	case engine.DraftRestored:
		t.panel.SetDraft(news.Draft)
	case engine.EditLost:
		t.panel.RescueEdit()
	case engine.SetAside:
		t.panel.Forget(news.Line)
	case engine.Rested:
		u.announceRest(t, news.Was)
	case engine.Noticed:
		t.panel.ShowNotice(news.Notice)
	}
}

// Present draws the state, and tells the user and the terminal what has changed.
func (u *UI) Present() {
	u.TakeEvents()
	u.draw()
	u.announce()
}

// Output returns the bytes for the terminal. They are valid until the next event.
func (u *UI) Output() []byte { return u.display.Flush() }

// UserBusy reports whether the user is part-way through something in the first conversation.
// A panel that they have only left open does not count.
func (u *UI) UserBusy() bool {
	panel := u.tabs[0].panel
	if panel.DraftLen() > 0 {
		return true
	}
	const lookingTime = 3 * time.Second
	return panel.Deliberate() && !u.clock.ElapsedOrWake(u.keyboard.keyAt, lookingTime)
}

// Foreground returns the child that matters most, if lineup can no longer serve all.
func (u *UI) Foreground() effect.ChildID {
	if u.connecting() {
		return u.current.Shell().Pane().ID()
	}
	return u.current.Pane().ID()
}

// Warn shows why something that was asked for went wrong.
func (u *UI) Warn(err error) { u.current.panel.Notify(prompt.Warning, err.Error()) }
