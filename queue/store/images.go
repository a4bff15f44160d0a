package store

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"lineup/queue/images"
)

// imageLife is how long after its last use a copy is kept, if no queue refers to it. The
// history of an input may still, and so may an agent that was given its path.
const imageLife = 24 * time.Hour

var errImageGone = errors.New("lineup no longer has an image of this prompt: edit the row, and attach it again")

func (d Dir) images() string { return d.path("images") }

func (d Dir) imageFile(name images.Name) string { return d.path("images", string(name)) }

// Dir returns where the store keeps its files.
func (s *Store) Dir() Dir { return s.dir }

// CopyImage keeps a copy of the image in a file.
func (d Dir) CopyImage(path string) (images.Name, error) {
	data, err := readImage(path)
	if err != nil {
		return "", cannotAttach(path, err)
	}
	name, err := d.KeepImage(data)
	if err != nil {
		return "", cannotAttach(path, err)
	}
	return name, nil
}

func cannotAttach(path string, err error) error {
	return fmt.Errorf("cannot attach %s: %w", filepath.Base(path), err)
}

// readImage reads no more than it takes to tell that a file is too large.
func readImage(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, errors.Unwrap(err) // without the path
	}
	if !info.Mode().IsRegular() { // opening a pipe could take for ever
		return nil, images.ErrFormat
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, images.MaxBytes+1))
}

// KeepImage saves an image. It is on disk before any row can refer to it.
func (d Dir) KeepImage(data []byte) (images.Name, error) {
	name, err := images.NameOf(data)
	if err != nil {
		return "", err
	}
	if d == nowhere {
		return "", errNoHome
	}
	if err := os.MkdirAll(d.images(), 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(d.images(), "*"+tempExtension) // with mode 0600
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), d.imageFile(name))
	}
	if err != nil {
		_ = os.Remove(file.Name()) // or a sweep will
		return "", err
	}
	return name, syncDir(d.images())
}

// UseImage returns the path of a copy, and notes that it is in use.
func (d Dir) UseImage(name images.Name) (path string, err error) {
	path = d.imageFile(name)
	if _, err := os.Stat(path); err != nil {
		return "", errImageGone
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // it can be read all the same
	return path, nil
}

// SweepImages deletes the copies that no queue refers to, live or left over, and that have
// not been used for a day. If a queue cannot be read, it deletes nothing.
func (d Dir) SweepImages() {
	copies, _ := os.ReadDir(d.images())
	unused := slices.DeleteFunc(copies, recentlyUsed)
	if len(unused) == 0 {
		return
	}
	needed, err := d.imagesInQueues()
	if err != nil {
		return
	}
	for _, entry := range unused {
		name := images.Name(entry.Name())
		if !slices.Contains(needed, name) {
			_ = os.Remove(d.imageFile(name)) // or the next sweep will
		}
	}
}

func recentlyUsed(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err != nil || time.Since(info.ModTime()) < imageLife
}

// imagesInQueues searches the files as text, in which marks are as they are in a row. So it
// needs no lock, and covers drafts, damaged files and newer formats too.
func (d Dir) imagesInQueues() ([]images.Name, error) {
	files, err := os.ReadDir(d.queues())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []images.Name
	for _, file := range files {
		inFile, err := imagesInFile(filepath.Join(d.queues(), file.Name()))
		if err != nil { // even if it has only gone: its rows may be in a file that is new
			return nil, err
		}
		names = append(names, inFile...)
	}
	return names, nil
}

func imagesInFile(path string) ([]images.Name, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()

	var names []images.Name
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, math.MaxInt)
	for lines.Scan() {
		names = append(names, images.In(lines.Text())...)
	}
	return names, lines.Err()
}
