package cli

import (
	_ "embed" // for the page's template
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"text/template"

	"github.com/urfave/cli/v2"

	"lineup/intercept/keymap"
)

//go:embed lineup.1.tmpl
var manTemplate string

func manCommand() *cli.Command {
	return &cli.Command{
		Name:   "man",
		Usage:  "Show the manual page",
		Before: arguments(0, 0),
		Action: showManPage,
	}
}

// showManPage gives the page to man or, if nobody is there to read it, prints its source.
func showManPage(c *cli.Context) error {
	if !terminal().Interactive() {
		return writeManPage(c.App.Writer, c.App.Version)
	}
	page, err := os.CreateTemp("", "lineup-*.1")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(page.Name()) }()
	err = errors.Join(writeManPage(page, c.App.Version), page.Close())
	if err != nil {
		return err
	}

	man := exec.Command("man", page.Name())
	man.Stdin = os.Stdin
	man.Stdout = os.Stdout
	man.Stderr = os.Stderr
	if err := man.Run(); err != nil {
		return fmt.Errorf("cannot run man (%w): `lineup man >lineup.1` saves the page in roff format", err)
	}
	return nil
}

// A manPage is what the template is filled in with.
type manPage struct {
	Version, Summary string
	Usages           []entry
	Overview         topic
	Flags            []entry
	Commands         []manCommandSection

	KeysAnywhere, KeysInInput, KeysOnRows []entry
}

type manCommandSection struct {
	Synopsis, Summary string
	Topic             topic
	Flags             []entry
}

// actionTexts say what each key that can be configured does.
var actionTexts = map[keymap.Action]string{
	keymap.Open:         "Open lineup's input. Press it again to send the key to the program",
	keymap.ToggleAuto:   "Turn auto-queue on or off",
	keymap.Switch:       "Show the shell or the next conversation, or type into a running command",
	keymap.SendNow:      "Send the line now. In an empty input, resume the queue or send its first row",
	keymap.Previous:     "Recall the previous line",
	keymap.Next:         "Recall the next line",
	keymap.Search:       "Search earlier lines",
	keymap.External:     "Edit the line in your editor",
	keymap.InputHelp:    "Show the help",
	keymap.Up:           "Select the row above",
	keymap.Down:         "Select the row below",
	keymap.MoveUp:       "Move the row up",
	keymap.MoveDown:     "Move the row down",
	keymap.Edit:         "Edit the row",
	keymap.Delete:       "Delete the row",
	keymap.Undo:         "Undo the deletion",
	keymap.Send:         "Send the row now",
	keymap.Retry:        "Retry the prompt that failed",
	keymap.Pause:        "Pause or resume the queue",
	keymap.Collapse:     "Collapse or expand the list",
	keymap.Auto:         "Turn auto-queue on or off",
	keymap.WaitOnLimit:  "Turn retrying at usage limits on or off",
	keymap.OtherView:    "Show the shell, the agent or the next conversation",
	keymap.GiveKeyboard: "Type into the running command",
	keymap.Restore:      "Restore this directory's last saved queue",
	keymap.Review:       "Review an agent's request, or a line that may be a password",
	keymap.Help:         "Show the help",
}

func writeManPage(w io.Writer, version string) error {
	page := manPage{
		Version:      version,
		Summary:      tagline,
		Usages:       usages,
		Overview:     overview,
		Flags:        describeFlags(append(runFlags(), cli.VersionFlag)),
		KeysAnywhere: describeKeys(keymap.Anywhere),
		KeysInInput:  describeKeys(keymap.InInput),
		KeysOnRows:   describeKeys(keymap.OnRows),
	}
	for _, g := range groups() {
		for _, command := range g.commands {
			page.Commands = append(page.Commands, manCommandSection{
				Synopsis: synopsis(command),
				Summary:  command.Usage,
				Topic:    topics[command.Name],
				Flags:    describeFlags(command.Flags),
			})
		}
	}
	parsed, err := template.New("man").Funcs(template.FuncMap{"roff": escapeRoff}).Parse(manTemplate)
	if err != nil {
		return err
	}
	return parsed.Execute(w, page)
}

// describeKeys lists the default keys of a scope, each with the name of its setting.
func describeKeys(scope keymap.Scope) []entry {
	defaults := keymap.Default()
	var entries []entry
	for _, action := range keymap.Actions() {
		if action.Scope() == scope {
			keys := strings.Join(defaults.Labels(action), ", ")
			entries = append(entries, entry{keys, actionTexts[action] + " (" + action.String() + ")"})
		}
	}
	return entries
}

// escapeRoff makes a line of text print as it is, so that an example can be copied.
func escapeRoff(text string) string {
	const zeroWidth = `\&` // keeps a dot at the start from being read as a request
	escapes := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "`", `\(ga`, "~", `\(ti`)
	escaped := escapes.Replace(strings.TrimSpace(text))
	if strings.HasPrefix(escaped, ".") {
		return zeroWidth + escaped
	}
	return escaped
}
