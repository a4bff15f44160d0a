package wrap

import (
	"io"
	"sync/atomic"
	"time"
)

// A child's terminal stays open for as long as anything that it left behind holds it,
// so the end of its output has to be judged.
const (
	// A pause of quietPeriod means that there is no more.
	quietPeriod = 100 * time.Millisecond
	// Output that never pauses is waited for until both of these have passed. A
	// terminal holds fewer than drainReads reads of what the child itself wrote.
	drainTime  = time.Second
	drainReads = 64
)

// A pump is the goroutine that reads one child's output.
type pump struct {
	delivering atomic.Bool   // it is waiting for lineup or a slow terminal, not for the child
	delivered  chan struct{} // has a value if there has been output since the last look
	done       chan struct{} // closed at the end of the output
}

// startPump calls deliver with each piece of output, which is valid only for that call.
func startPump(from io.Reader, deliver func([]byte)) *pump {
	p := &pump{delivered: make(chan struct{}, 1), done: make(chan struct{})}
	go p.run(from, deliver)
	return p
}

func (p *pump) run(from io.Reader, deliver func([]byte)) {
	defer close(p.done)
	buf := make([]byte, readSize)
	for {
		n, err := from.Read(buf)
		if err != nil {
			return
		}
		p.delivering.Store(true)
		deliver(buf[:n])
		p.delivering.Store(false)
		select {
		case p.delivered <- struct{}{}:
		default:
		}
	}
}

// awaitLastOutput returns once what a child wrote before it exited has been delivered.
func (p *pump) awaitLastOutput() {
	deadline := time.Now().Add(drainTime)
	reads := 0
	for reads < drainReads || time.Now().Before(deadline) {
		select {
		case <-p.done:
			return
		case <-p.delivered:
			reads++
		case <-time.After(quietPeriod):
			if !p.delivering.Load() {
				return
			}
		}
	}
}

// wait returns once nothing holds the child's terminal.
func (p *pump) wait() { <-p.done }
