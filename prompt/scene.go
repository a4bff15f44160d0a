package prompt

import "slices"

// A Scene is what the panel must know of the rest of the screen.
type Scene struct {
	Keyboard Keyboard
	Showing  Showing
	// Caller is the tab of a conversation off screen that needs the user, such as "1 claude".
	Caller string
}

// Keyboard says who has the keyboard that the input would have.
type Keyboard uint8

const (
	// AsUsual is the panel if it is open, and else the program on screen.
	AsUsual Keyboard = iota
	// WithCommand is a running command.
	WithCommand
	// WithEditor is the user's own editor.
	WithEditor
)

// Showing says what is above the panel.
type Showing uint8

const (
	// TheAgent is the agent.
	TheAgent Showing = iota
	// ABlock is the output of a command of lineup's.
	ABlock
	// TheShell is the shell, with its prompt. Text that is typed there is a command.
	TheShell
)

// A Tab is one conversation in the switcher.
type Tab struct {
	Number, Queued int
	Name           string
	Shown, Alert   bool
}

// SetScene says what is around the panel, and which conversations there are to choose from.
func (p *Panel) SetScene(scene Scene, tabs []Tab) {
	if scene != p.scene || !slices.Equal(tabs, p.tabs) {
		p.scene = scene
		p.tabs = tabs
		p.changed()
	}
}

// Resize says how many cells the panel has.
func (p *Panel) Resize(cols, height int) {
	if cols != p.cols || height != p.height {
		p.cols = cols
		p.height = height
		p.scrollToSelection()
		p.changed()
	}
}

// Chosen returns the Number of the conversation that the user last chose.
func (p *Panel) Chosen() int { return p.chosenTab }

// HasKeyboard reports whether the next key is the panel's.
func (p *Panel) HasKeyboard() bool { return p.IsOpen() && p.scene.Keyboard == AsUsual }
