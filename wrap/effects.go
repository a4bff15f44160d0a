package wrap

import (
	"runtime/debug"
	"time"

	"lineup/wrap/effect"
	"lineup/wrap/session"
)

// A write to the terminal that is longer than burstSize is output that a hidden child
// had saved up.
const burstSize = 4 * readSize

// do gives the session an event and carries out its effects. It reports false if the
// session has ended or panicked, and so has not handled the event.
func (r *runner) do(event func(*session.Session)) (handled bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended || r.panicked() {
		return false
	}
	defer r.survivePanic()
	r.session.At(time.Now())
	event(r.session)
	r.carryOut(r.session.Effects())
	return true
}

func (r *runner) carryOut(effects effect.Batch) {
	r.screen.Write(effects.Terminal)
	if len(effects.Terminal) > burstSize {
		go r.freeMemory()
	}
	for _, action := range effects.Actions {
		r.perform(action)
	}
	r.wakeBy(effects.Wake)
}

// perform runs under the mutex, so it leaves whatever can block to a goroutine.
func (r *runner) perform(action effect.Action) {
	switch a := action.(type) {
	case effect.Start:
		r.start(a)
	case effect.Send:
		r.send(a.To, []byte(a.Bytes))
	case effect.Inspect:
		r.inspect(a.ID)
	case effect.Resize:
		r.resizeChildren()
	case effect.HangUp:
		r.hangUp(a.ID)
	case effect.StartEditor:
		r.startEditor(a)
	case effect.ListDir:
		go r.list(a.Dir)
	case effect.CopyImages:
		go r.copyImages(a)
	case effect.FindImage:
		go r.findImage(a)
	case effect.Store:
		r.save(a)
	case effect.SavingStalled:
		r.markStalled()
	case effect.Record:
		r.record(a)
	case effect.Capture:
		go r.capture(a)
	case effect.Compare:
		go r.compare(a)
	case effect.Expand:
		go r.expand(a)
	case effect.ListSequences:
		go r.listSequences(a)
	case effect.Reply:
		r.reply(a)
	case effect.Notify:
		r.working.Go(func() { r.notify(string(a)) })
	case effect.Suspend:
		r.requestSuspend()
	case effect.Exit:
		r.result.Summary = r.session.Summary()
		r.end(a.Status)
	}
}

// fail shows the user why something that the session asked for went wrong.
func (r *runner) fail(err error) {
	r.do(func(s *session.Session) { s.Failed(err) })
}

// freeMemory returns what a burst has needed, as an idle program collects no garbage.
func (r *runner) freeMemory() {
	r.screen.Wait()
	debug.FreeOSMemory()
}

// An alarm is the timer for the session's next Tick.
type alarm struct {
	timer *time.Timer
	at    time.Time // zero while it is not set
}

// wakeBy only ever brings the alarm forward: a Tick too many does no harm.
func (r *runner) wakeBy(deadline time.Time) {
	if deadline.IsZero() {
		return
	}
	ringsInTime := !r.alarm.at.IsZero() && !r.alarm.at.After(deadline)
	if ringsInTime {
		return
	}
	r.alarm.at = deadline
	if r.alarm.timer == nil {
		r.alarm.timer = time.AfterFunc(time.Until(deadline), r.tick)
	} else {
		r.alarm.timer.Reset(time.Until(deadline))
	}
}

func (r *runner) tick() {
	r.do(func(s *session.Session) {
		r.alarm.at = time.Time{}
		s.Tick()
	})
}
