package wrap

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"lineup/internal/lib/home"
	"lineup/queue/images"
	"lineup/wrap/clipboard"
	"lineup/wrap/effect"
	"lineup/wrap/session"
)

// This file makes the copies of images, and finds them again.

func (r *runner) copyImages(a effect.CopyImages) {
	var names []images.Name
	var err error
	if len(a.Paths) > 0 {
		names, err = r.copyFiles(a.Paths)
	} else {
		names, err = r.copyClipboard(a)
	}
	r.do(func(s *session.Session) { s.ImagesCopied(a, names, err) })
	r.Store.Dir().SweepImages()
}

// copyFiles returns no names if any of the files does not exist. The paste is then only
// text: it may name a file that is yet to be made, or one on another machine.
func (r *runner) copyFiles(paths []string) ([]images.Name, error) {
	var names []images.Name
	for _, path := range paths {
		if underHome, found := strings.CutPrefix(path, "~/"); found {
			path = filepath.Join(home.Dir(), underHome)
		}
		name, err := r.Store.Dir().CopyImage(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, nil
}

func (r *runner) copyClipboard(a effect.CopyImages) ([]images.Name, error) {
	ctx, cancel := context.WithTimeout(context.Background(), a.Limit)
	defer cancel()
	data := clipboard.Image(ctx)
	if len(data) == 0 {
		return nil, nil
	}
	name, err := r.Store.Dir().KeepImage(data)
	if err != nil {
		return nil, fmt.Errorf("cannot attach the clipboard's image: %w", err)
	}
	return []images.Name{name}, nil
}

func (r *runner) findImage(a effect.FindImage) {
	path, err := r.Store.Dir().UseImage(a.Name)
	found := effect.FoundImage{Path: path}
	if err == nil && a.Read {
		found.Data, err = os.ReadFile(path)
	}
	r.do(func(s *session.Session) { s.ImageFound(a, found, err) })
}
