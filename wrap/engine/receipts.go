package engine

import (
	"lineup/queue"
	"lineup/queue/row"
)

// receipts finds out what each of a conversation's rows changed.
type receipts struct {
	ended []row.ID // the rows that the queue has yet to be told about
}

// followReceipts tells the queue what the rows that have ended changed.
func (c *Conversation) followReceipts() {
	for len(c.receipts.ended) > 0 {
		id := c.receipts.ended[0]
		c.receipts.ended = c.receipts.ended[1:]
		c.tell(queue.Inspected{Row: id})
	}
}
