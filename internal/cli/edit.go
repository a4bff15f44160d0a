package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"lineup/internal/lib/textfile"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/queue/row"
	"lineup/wrap"
)

func editCommand() *cli.Command {
	return &cli.Command{
		Name:      "edit",
		Usage:     "Change the text of a queued row",
		ArgsUsage: "ID [TEXT|-]",
		Flags:     []cli.Flag{toFlag()},
		Before:    arguments(1, many),
		Action:    edit,
	}
}

func edit(c *cli.Context) error {
	ids, err := parseIDs(c.Args().First())
	if err != nil {
		return err
	}
	to, err := choose(c, api.Edit)
	if err != nil {
		return err
	}
	if c.NArg() == 1 {
		return editInEditor(to, ids[0])
	}
	newText, err := textArgument(c.Args().Tail())
	if err != nil {
		return err
	}
	return replaceText(to, ids[0], newText)
}

func replaceText(to api.ID, id row.ID, newText string) error {
	_, err := askOf(to, api.Request{Op: api.Edit, IDs: []row.ID{id}, Text: newText})
	return err
}

// editInEditor keeps the row from being sent for as long as the editor is open.
func editInEditor(to api.ID, id row.ID) error {
	lock, err := control.DefaultDirs().Dial(to, api.Request{Op: api.Lock, IDs: []row.ID{id}})
	if err != nil {
		return err
	}
	defer lock.Close()
	locked, err := lock.Next()
	if err != nil {
		return err
	}
	if len(locked.Rows) == 0 {
		return fmt.Errorf("row %d cannot be opened in an editor now: give the new text as an argument", id)
	}

	dir, err := os.MkdirTemp("", "lineup-")
	if err != nil {
		return err
	}
	path, err := runEditor(dir, locked.Rows[0])
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	err = replaceTextFromFile(to, id, path)
	if err != nil {
		return fmt.Errorf("%w; your text is in %s", err, path)
	}
	return os.RemoveAll(dir)
}

// runEditor lets the user edit a row's text in a file in dir, and returns its path.
func runEditor(dir string, r row.Row) (string, error) {
	p, file := wrap.EditorProgram(editor(), r.Kind, r.Text)
	path := filepath.Join(dir, file)
	err := os.WriteFile(path, []byte(p.Files[file]), 0o600)
	if err != nil {
		return "", err
	}
	args, _ := p.Resolve(dir, nil)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	err = cmd.Run()
	if err != nil {
		return "", fmt.Errorf("%s failed (%w), so the row was not changed", editor(), err)
	}
	return path, nil
}

func replaceTextFromFile(to api.ID, id row.ID, path string) error {
	newText, err := textfile.Read(path)
	if err != nil {
		return err
	}
	return replaceText(to, id, newText)
}
