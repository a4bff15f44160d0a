package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"lineup/queue"
	"lineup/queue/images"
	"lineup/queue/row"
	"lineup/wrap/effect"
	"lineup/wrap/pane"
)

// This file holds a prompt back until the agent can read each of its images from a file.

// imageWait is enough for the largest image at a megabit a second.
const imageWait = 2 * time.Minute

var errImageTooSlow = errors.New("an image took more than two minutes to reach the agent: resume to try again")

// A shipment is a prompt whose images are on their way to the agent's machine.
type shipment struct {
	prompt *row.Row // nil if there is none
	// paths has the images that have arrived. They stay if the prompt has to wait again.
	paths map[images.Name]string

	awaited images.Name // empty between two images
	askedAt time.Time
	failure error
}

// deliver starts to type a prompt or, if it has images, to ship those.
func (t *agentTarget) deliver(prompt row.Row) {
	if len(images.In(prompt.Text)) == 0 {
		t.Deliver(prompt)
		return
	}
	t.shipment.prompt = &prompt
	if t.shipment.paths == nil {
		t.shipment.paths = map[images.Name]string{}
	}
}

func (t *agentTarget) shipping() bool { return t.shipment.prompt != nil }

// advanceShipment asks for the next image or, once all have arrived, delivers the prompt.
// It reports whether the shipment has ended.
func (t *agentTarget) advanceShipment() (ended bool) {
	s := &t.shipment
	if !t.shipping() {
		return false
	}
	engine := t.conversation.engine
	if s.awaited != "" && engine.clock.ElapsedOrWake(s.askedAt, imageWait) {
		s.failure = errImageTooSlow
		t.inbox.Close()
	}

	prompt := *s.prompt
	missing := slices.DeleteFunc(images.In(prompt.Text), func(name images.Name) bool { return s.paths[name] != "" })
	switch {
	case s.failure != nil:
		t.conversation.warn(s.failure)
		t.shipment = shipment{}
		t.conversation.tell(queue.Undelivered{})
	case s.awaited != "":
	case len(missing) > 0:
		s.awaited = missing[0]
		s.askedAt = engine.clock.Now()
		engine.clock.WakeIn(imageWait)
		engine.out.Add(effect.FindImage{Conversation: t.conversation.number, Name: s.awaited, Read: engine.panes.Link() != nil})
	case !t.conversation.queue.AgentTakes(prompt): // it has moved on in the meantime
		s.prompt = nil
		t.conversation.tell(queue.Undelivered{Retracted: true})
	default:
		prompt.Text = images.Replace(prompt.Text, func(name images.Name) string { return s.paths[name] })
		t.Deliver(prompt, slices.Collect(maps.Values(s.paths))...)
		t.shipment = shipment{}
	}
	return !t.shipping()
}

// ImageFound takes the copy of an image, or why there is none.
func (e *Engine) ImageFound(request effect.FindImage, found effect.FoundImage, err error) {
	c := e.numbered(request.Conversation)
	if c == nil || e.Ended() || e.panes.LinkLost() || c.agent.shipment.awaited != request.Name {
		return
	}
	s := &c.agent.shipment
	if err != nil || !request.Read {
		s.arrived(found.Path, err)
		return
	}
	e.panes.Put(&c.agent.inbox, string(request.Name), found.Data, func(path string, err error) {
		s.arrived(path, cannotCopy(e.panes.Link(), err))
	})
}

func cannotCopy(link *pane.Link, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot copy an image to %s: %w", link.Name, err)
}

func (s *shipment) arrived(path string, err error) {
	s.paths[s.awaited] = path
	s.awaited = ""
	s.failure = err
}

// dropImages gives up on a shipment, and removes what is on the other machine.
func (t *agentTarget) dropImages() {
	t.shipment = shipment{}
	t.inbox.Close()
}
