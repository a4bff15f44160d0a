package planfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"lineup/internal/lib/textfile"
	"lineup/queue/plan"
)

// A sheet is a file with boxes that a run looks after. Boxes are named by the lines
// that they had when the run started.
type sheet struct {
	Name  string     `json:"name"`
	Path  string     `json:"path"`
	Boxes []plan.Box `json:"boxes"`
	// Open holds the boxes that must stay open.
	Open map[int]bool `json:"open"`
	// ticked holds the boxes that have passed in this run.
	ticked map[int]bool
	// found holds the boxes that were still there when the file was last read.
	found map[int]bool
}

// newSheet returns nil if the file has no open box.
func newSheet(file plan.File) (*sheet, error) {
	path, err := filepath.Abs(file.Name)
	if err != nil {
		return nil, err
	}
	s := &sheet{Name: file.Name, Path: path, Boxes: plan.Boxes(file.Text), Open: map[int]bool{}, ticked: map[int]bool{}}
	for _, box := range s.Boxes {
		if box.Mark == plan.Open {
			s.Open[box.Line] = true
		}
	}
	if len(s.Open) == 0 {
		return nil, nil
	}
	err = unix.Access(path, unix.W_OK)
	if err != nil {
		return nil, fmt.Errorf("cannot tick the boxes in %s (%w): make it writable, or run a copy", file.Name, err)
	}
	return s, nil
}

func (s *sheet) want(lines []int, mark plan.Mark) {
	for _, line := range lines {
		s.Open[line] = mark == plan.Open
		s.ticked[line] = mark == plan.Ticked
	}
}

func (s *sheet) hasLost(lines []int) bool {
	return slices.ContainsFunc(lines, func(line int) bool { return !s.found[line] })
}

// releaseOpenIn stops keeping open the boxes that are open in a copy of the file.
// Without that copy, it releases none.
func (s *sheet) releaseOpenIn(copyPath string) {
	text, err := textfile.Read(copyPath)
	if err != nil {
		return
	}
	for i, match := range plan.Follow(s.Boxes, plan.Boxes(text)) {
		if match.Mark == plan.Open {
			delete(s.Open, s.Boxes[i].Line)
		}
	}
}

// enforce gives the file's boxes the marks that they should have. It returns the
// present lines of those that it had to open.
func (s *sheet) enforce() (reopened []int, err error) {
	s.found = map[int]bool{}
	err = editText(s.Path, func(text string) string {
		marks := map[int]plan.Mark{}
		for i, now := range plan.Follow(s.Boxes, plan.Boxes(text)) {
			line := s.Boxes[i].Line
			s.found[line] = now.Mark != plan.NoBox && !now.Reworded
			switch {
			case s.ticked[line] && s.found[line] && now.Mark != plan.Ticked:
				marks[now.Line] = plan.Ticked
			case s.Open[line] && (now.Mark == plan.Ticked || now.Mark == plan.OtherMark):
				marks[now.Line] = plan.Open
				reopened = append(reopened, now.Line)
			}
		}
		return plan.SetMarks(text, marks)
	})
	return reopened, err
}

// editText changes a file in place, and writes only the bytes from the first
// difference to the last. So its encoding, mode and links stay as they are, and a
// crash leaves no temporary file in the user's tree.
func editText(path string, edit func(string) string) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	return errors.Join(editOpenFile(file, edit), file.Close())
}

func editOpenFile(file *os.File, edit func(string) string) error {
	const maxEncodedBytes = 2*plan.MaxBytes + 2 // in UTF-16
	before, err := io.ReadAll(io.LimitReader(file, maxEncodedBytes+1))
	if err != nil {
		return err
	}
	if len(before) > maxEncodedBytes {
		return fmt.Errorf("%s: %w", file.Name(), plan.ErrTooManyBytes)
	}
	code := encodingOf(before)
	text, err := code.NewDecoder().Bytes(before)
	if err != nil {
		return err
	}
	after, err := code.NewEncoder().Bytes([]byte(edit(string(text))))
	if err != nil || bytes.Equal(before, after) {
		return err
	}

	start, end := difference(before, after)
	_, err = file.WriteAt(after[start:end], int64(start))
	if err != nil {
		return err
	}
	if len(after) < len(before) {
		err = file.Truncate(int64(len(after)))
	}
	return errors.Join(err, file.Sync())
}

func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// difference returns the part of after that must be written over before.
func difference(before, after []byte) (start, end int) {
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	end = len(after)
	for len(before) == len(after) && end > start && before[end-1] == after[end-1] {
		end--
	}
	return start, end
}
