package outcome

import "strings"

// cutMark stands where Abridge has left text out.
const cutMark = "\n[some of the reply is cut]\n"

// Abridge returns a reply without its middle, if it has more than limit bytes.
func Abridge(reply string, limit int) string {
	if len(reply) <= limit {
		return reply
	}
	half := (limit - len(cutMark)) / 2
	return strings.ToValidUTF8(reply[:half]+cutMark+reply[len(reply)-half:], "")
}
