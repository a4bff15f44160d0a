package engine

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/outcome"
	"lineup/queue/row"
	"lineup/wrap/agent"
)

// This file writes the log that `lineup log` shows, and the debug log.

// maxLoggedReply is how many bytes of a reply the log keeps.
const maxLoggedReply = 32 << 10

func (c *Conversation) log(entry api.Entry) {
	if !c.engine.options.KeepLog {
		return
	}
	entry.Time = cmp.Or(entry.Time, c.engine.clock.Now())
	entry.Conversation = c.ID()
	entry.Agent = c.agentName()
	entry.Dir = c.home()
	if c.HasAgent() && c.agent.launchDir != c.dir && c.engine.panes.Link() == nil {
		entry.StartedIn = c.agent.launchDir
	}
	c.record.job.Log = append(c.record.job.Log, entry)
}

// logged returns as much of a row as the log may keep.
func logged(r row.Row, private bool) *row.Row {
	if private {
		r.Text = ""
	}
	return new(outcome.Excerpt(r))
}

func (c *Conversation) logBegun(flight queue.Flight) {
	c.log(api.Entry{Event: api.Sent, Row: logged(flight.Row, flight.Private)})
}

// endedEntry returns what is known of a row before it has been inspected.
func (c *Conversation) endedEntry(result outcome.Result) api.Entry {
	entry := api.Entry{
		Time:    c.engine.clock.Now(),
		Event:   api.Ended,
		Row:     logged(result.Row, result.Private),
		Outcome: result.Kind.String(),
		Message: result.Message,
		Reply:   outcome.Abridge(result.Reply, maxLoggedReply),
		Session: result.Session,
		Reopen:  result.Reopen,
		Seconds: c.engine.clock.Now().Sub(result.SentAt).Round(time.Millisecond).Seconds(),
	}
	if result.Status != outcome.NoStatus {
		entry.Status = new(result.Status)
	}
	return entry
}

// Nothing that a user typed or a program printed goes into the debug log: only states,
// numbers and lineup's own words.

func (c *Conversation) debugging() bool {
	return c.engine.options.Debug.Enabled(context.Background(), slog.LevelDebug)
}

func (c *Conversation) debug(message string, attrs ...slog.Attr) {
	logger := c.engine.options.Debug.With("conversation", c.number)
	logger.LogAttrs(context.Background(), slog.LevelDebug, message, attrs...)
}

func (c *Conversation) debugReport(body []byte) {
	if c.debugging() {
		c.debug("report", slog.String("fields", agent.Redact(body)))
	}
}

func (c *Conversation) debugStep(event queue.Event) {
	if !c.debugging() {
		return
	}
	view := c.queue.View()
	c.debug("step",
		slog.String("event", describeEvent(event)),
		slog.String("agent", view.Seen.Agent.String()),
		slog.String("editor", view.Seen.Editor.String()),
		slog.String("shell", c.shell.State().String()),
		slog.String("wait", view.Wait.String()),
		slog.Int("rows", view.Waiting),
	)
}

func describeEvent(event queue.Event) string {
	switch event := event.(type) {
	case queue.Together:
		var all []string
		for _, each := range event {
			all = append(all, describeEvent(each))
		}
		return fmt.Sprint(all)
	case queue.TurnEnded:
		return "turn ended: " + event.String()
	case queue.CommandEnded:
		return fmt.Sprintf("command ended: %s, status %d", event.How, event.Status)
	}
	return fmt.Sprintf("%T", event)
}
