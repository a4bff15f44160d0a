package effect

import (
	"time"

	"lineup/queue/images"
)

// CopyImages makes copies of the images in some files or, without any, of the one on the
// clipboard. ImagesCopied must follow, unless that takes longer than Limit.
type CopyImages struct {
	Serial int
	Paths  []string
	Limit  time.Duration
}

// FindImage asks for the copy of an image. ImageFound must follow.
type FindImage struct {
	Conversation int
	Name         images.Name
	// Read asks for its contents too, which another machine needs.
	Read bool
}

// A FoundImage is the answer to FindImage.
type FoundImage struct {
	Path string
	Data []byte
}

func (CopyImages) action() {}
func (FindImage) action()  {}
