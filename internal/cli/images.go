package cli

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/queue/row"
	"lineup/queue/store"
)

var errImageForCommand = errors.New("--image is for a prompt, and this is a command")

func imageFlag() cli.Flag {
	return &cli.GenericFlag{Name: "image", Usage: "Attach the image in `FILE`; repeat it for more", TakesFile: true, Value: &fileList{}}
}

// A fileList is the value of a flag that can be repeated. Unlike the library's own lists,
// it does not split a name at its commas.
type fileList []string

func (l *fileList) String() string { return strings.Join(*l, " ") }

func (l *fileList) Set(file string) error {
	*l = append(*l, file)
	return nil
}

func imageFiles(c *cli.Context) []string { return *c.Generic("image").(*fileList) }

// textOrImage checks that there is something to add.
func textOrImage(c *cli.Context) error {
	if len(imageFiles(c)) > 0 {
		return nil
	}
	return arguments(1, many)(c)
}

// withImages copies the files that --image names, and puts them at the end of a prompt.
func withImages(c *cli.Context, typed row.Row) (row.Row, error) {
	files := imageFiles(c)
	if len(files) == 0 {
		return typed, nil
	}
	if isCommand(c, typed) {
		return typed, errImageForCommand
	}
	for _, file := range files {
		name, err := store.DefaultDir().CopyImage(file)
		if err != nil {
			return typed, err
		}
		typed.Text = row.Tidy(row.Prompt, typed.Text)
		if typed.Text != "" {
			typed.Text += " "
		}
		typed.Text += name.Mark()
	}
	return typed, nil
}

func isCommand(c *cli.Context, typed row.Row) bool {
	syntax := row.Default()
	if settings, err := config.Load(text(c, "config")); err == nil {
		syntax = settings.Syntax()
	}
	_, holdsCommand := syntax.CommandOffset(typed)
	return holdsCommand && !typed.Literal
}
