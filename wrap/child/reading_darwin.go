package child

import "lineup/internal/lib/program"

// A readerProbe has nothing to go on: macOS does not show which system call a process
// is blocked in.
type readerProbe struct{}

func newReaderProbe(int, string) readerProbe { return readerProbe{} }

func (readerProbe) probe(int) program.Reading { return program.ReadingUnknown }

func (readerProbe) relays(int) bool { return false }
