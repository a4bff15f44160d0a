package child

import (
	"os"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// A Terminal describes the PTY to make for a child.
type Terminal struct {
	Size pty.Winsize
	// Settings are those of the user's terminal, or nil for the system's defaults.
	Settings *Settings
}

// Settings are what stty shows of a terminal.
type Settings = unix.Termios

// SettingsOf returns a terminal's settings, or nil if it has none.
func SettingsOf(terminal *os.File) *Settings {
	settings, err := unix.IoctlGetTermios(int(terminal.Fd()), getTermios)
	if err != nil {
		return nil
	}
	return settings
}

// A child's terminal takes the user's preferences, but always starts with echo and
// line editing on: lineup reads a change in those as a request for the keyboard.
const (
	inheritedInputFlags = unix.IUTF8 | unix.IXON | unix.IXANY | unix.IMAXBEL
	inheritedLocalFlags = unix.ECHOE | unix.ECHOK | unix.ECHOKE | unix.ECHOCTL | unix.TOSTOP
)

// inheritedKeys leaves out interrupt and kill, because lineup itself types Ctrl-C and
// Ctrl-U to a shell.
var inheritedKeys = []int{
	unix.VERASE, unix.VWERASE, unix.VEOF, unix.VEOL, unix.VEOL2, unix.VQUIT, unix.VSUSP,
	unix.VSTART, unix.VSTOP, unix.VLNEXT, unix.VREPRINT, unix.VDISCARD,
}

// configure gives a new PTY its size and its settings.
func (t Terminal) configure(slave *os.File) error {
	if err := pty.Setsize(slave, &t.Size); err != nil {
		return err
	}
	if t.Settings == nil {
		return nil
	}
	fd := int(slave.Fd())
	settings, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return err
	}
	settings.Iflag &^= inheritedInputFlags
	settings.Iflag |= t.Settings.Iflag & inheritedInputFlags
	settings.Lflag &^= inheritedLocalFlags
	settings.Lflag |= t.Settings.Lflag & inheritedLocalFlags
	for _, key := range inheritedKeys {
		settings.Cc[key] = t.Settings.Cc[key]
	}
	return unix.IoctlSetTermios(fd, setTermios, settings)
}
