package session

import (
	"lineup/queue/images"
	"lineup/wrap/effect"
)

// ImagesCopied takes the names of the copies, or why they could not be made. There are
// none if the paste or the clipboard turned out to hold no image.
func (s *Session) ImagesCopied(request effect.CopyImages, names []images.Name, err error) {
	s.ui.ImagesCopied(request, names, err)
}

// ImageFound takes the copy of an image, or why there is none.
func (s *Session) ImageFound(request effect.FindImage, found effect.FoundImage, err error) {
	s.engine.ImageFound(request, found, err)
}
