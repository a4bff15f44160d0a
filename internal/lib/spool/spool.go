// Package spool writes in the background, for callers that must not block.
package spool

import (
	"io"
	"sync"

	"lineup/internal/lib/rawio"
)

// maxSpare is the largest buffer that is used again.
const maxSpare = 256 << 10

// A Writer passes bytes on in order. It has a goroutine only while it has bytes.
type Writer struct {
	to io.Writer
	fd int

	mu       sync.Mutex
	changed  sync.Cond
	pending  []byte // not yet taken by the goroutine
	spare    []byte // an empty buffer, to become the next pending
	draining bool   // the goroutine is running
}

// New returns a Writer for to, whose errors it ignores. Unless fd is negative, it is
// a descriptor for the same place that does not block, and is tried first.
func New(to io.Writer, fd int) *Writer {
	w := &Writer{to: to, fd: fd}
	w.changed.L = &w.mu
	return w
}

// Write returns at once, and keeps a copy of whatever it could not write yet.
func (w *Writer) Write(p []byte) {
	if len(p) == 0 {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.draining && w.fd >= 0 {
		written := rawio.Write(w.fd, p)
		p = p[written:]
	}
	w.pending = append(w.pending, p...)
	if !w.draining && len(w.pending) > 0 {
		w.draining = true
		go w.drain()
	}
}

// Backlog returns how many bytes wait behind the write that is in progress.
func (w *Writer) Backlog() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.pending)
}

// Wait returns once everything has been written.
func (w *Writer) Wait() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.draining {
		w.changed.Wait()
	}
}

// Pace returns once there is no backlog, which keeps a fast source one write ahead
// of a slow destination and no more.
func (w *Writer) Pace() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.pending) > 0 {
		w.changed.Wait()
	}
}

func (w *Writer) drain() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.pending) > 0 {
		batch := w.pending
		w.pending = w.spare
		w.spare = nil
		w.changed.Broadcast()

		w.mu.Unlock()
		_, _ = w.to.Write(batch)
		w.mu.Lock()

		if cap(batch) <= maxSpare {
			w.spare = batch[:0]
		}
	}
	w.draining = false
	w.changed.Broadcast()
}

// AsWriter returns w as an io.Writer, whose writes never fail.
func (w *Writer) AsWriter() io.Writer { return infallible{w} }

type infallible struct{ spool *Writer }

func (w infallible) Write(p []byte) (int, error) {
	w.spool.Write(p)
	return len(p), nil
}
