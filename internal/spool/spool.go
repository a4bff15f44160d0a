// Package spool writes in the background, for callers that must not block.
package spool

import (
	"io"
	"sync"
)

// A Writer passes bytes on in order. It has a goroutine only while it has bytes.
type Writer struct {
	to io.Writer

	mu      sync.Mutex
	pending []byte
	writing bool
	done    sync.WaitGroup
}

// New returns a Writer for to, whose errors it ignores.
func New(to io.Writer) *Writer { return &Writer{to: to} }

// Write copies p and returns at once.
func (w *Writer) Write(p []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pending = append(w.pending, p...)
	if !w.writing && len(w.pending) > 0 {
		w.writing = true
		w.done.Go(w.drain)
	}
}

// Wait returns once all has been written. No Write may come during it.
func (w *Writer) Wait() { w.done.Wait() }

func (w *Writer) drain() {
	for {
		w.mu.Lock()
		p := w.pending
		w.pending, w.writing = nil, len(p) > 0
		w.mu.Unlock()
		if len(p) == 0 {
			return
		}
		_, _ = w.to.Write(p)
	}
}
