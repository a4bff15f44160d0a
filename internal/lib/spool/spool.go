// Package spool writes in the background, for callers that must not block.
package spool

import (
	"io"
	"sync"

	"lineup/internal/lib/rawio"
)

// A Writer passes bytes on in order. It has a goroutine only while it has bytes.
type Writer struct {
	to io.Writer
	fd int

	mu             sync.Mutex
	changed        sync.Cond
	pending, spare []byte
	writing        bool
}

// maxKept is the largest buffer that is used again.
const maxKept = 256 << 10

// New returns a Writer for to, whose errors it ignores. Unless fd is negative, it is
// a descriptor for the same place that does not block, and is tried first.
func New(to io.Writer, fd int) *Writer {
	w := &Writer{to: to, fd: fd}
	w.changed.L = &w.mu
	return w
}

// Write returns at once, with a copy of whatever it could not write yet.
func (w *Writer) Write(p []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.writing && w.fd >= 0 && len(p) > 0 {
		p = p[rawio.Write(w.fd, p):]
	}
	if w.pending = append(w.pending, p...); !w.writing && len(p) > 0 {
		w.writing = true
		go w.drain()
	}
}

// Wait returns once all has been written.
func (w *Writer) Wait() { w.until(func() bool { return !w.writing }) }

// Pace returns once all is being written, which keeps a fast source one step ahead
// of a slow destination and no more.
func (w *Writer) Pace() { w.until(func() bool { return len(w.pending) == 0 }) }

func (w *Writer) until(holds func() bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for !holds() {
		w.changed.Wait()
	}
}

func (w *Writer) drain() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.pending) > 0 {
		p := w.pending
		w.pending, w.spare = w.spare, nil
		w.changed.Broadcast()
		w.mu.Unlock()
		_, _ = w.to.Write(p)
		if w.mu.Lock(); cap(p) <= maxKept {
			w.spare = p[:0]
		}
	}
	w.writing = false
	w.changed.Broadcast()
}
