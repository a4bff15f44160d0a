// Package limit tells, from an agent's error message, whether waiting can cure the
// error, and says when to try again.
package limit

import (
	"strings"
	"time"

	"lineup/internal/lib/lazyregexp"
)

//go:generate go tool stringer -type Cause -linecomment -output cause_string.go

// A Cause is why a turn failed.
type Cause uint8

// The causes. Waiting can cure only UsageLimit and Outage.
const (
	Unknown    Cause = iota // unknown error
	UsageLimit              // usage limit
	Outage                  // outage
	Auth                    // not signed in
	Billing                 // billing
	BadRequest              // bad request
	TooLong                 // context too long
)

// A Verdict is what an error message says.
type Verdict struct {
	Cause Cause
	// Reset is when the agent says that the limit ends. It is zero if it does not say,
	// and may be past.
	Reset time.Time
	// Precision is how much later than Reset the limit may really end.
	Precision time.Duration
}

// Curable reports whether waiting can help.
func (v Verdict) Curable() bool { return v.Cause == UsageLimit || v.Cause == Outage }

// anyOf matches any of some phrases, in any case. A space in a phrase also matches how
// error codes join words: rate_limit, rate-limit and rateLimit.
func anyOf(phrases ...string) *lazyregexp.Regexp {
	return lazyregexp.New(`(?i)` + strings.ReplaceAll(strings.Join(phrases, "|"), " ", `[ _-]?`))
}

// status returns a phrase for HTTP statuses. A number counts only where a status would
// stand, so that one in a file name or a token count does not.
func status(codes string) string {
	return `(^|\(|(status|code|error|http)\W{1,4})(` + codes + `)($|[^\w.,]|[.,](\s|"|$))`
}

var (
	tooLong = anyOf(
		`(prompt|input|conversation) (is )?too long`, `context (length|window|limit|overflow)`, `request too large`,
		`exceeds the (maximum number of tokens|limit of \d+)`, `maximum prompt length`, `session token limit`, status(`413`),
	)
	auth = anyOf(
		`(invalid|incorrect|missing|no) (x )?api key`, `api key (is )?(not valid|invalid|missing|expired)`, `authentication (error|failed)`,
		`unauthori[sz]ed`, `unauthenticated`, `not (logged|signed) in`, `(run|use) /login`, `(log|sign) in again`,
		`token (has |was )?(expired|revoked)`, `permission (denied|error)`, status(`401`),
	)
	// billing is a limit that only money lifts, unless the message gives a reset time.
	billing = anyOf(
		`credit balance`, `billing (error|hard limit)`, `plan and billing`, `insufficient (quota|credits?|balance|funds)`,
		`out of (\w+ ){0,3}(credits|budget|extra usage)`, `spend(ing)? (cap|limit)`, `additional usage limit`,
		`upgrade to plus`, `payment required`, `been discontinued`, `was discontinued`, status(`402`),
	)
	usageLimit = anyOf(
		`(usage|rate|session|weekly|daily|hour|plan) limit`, `(hit|reached) your (\S+ ){0,3}limit`, `too many requests`,
		`quota (has been |is )?(exceeded|exhausted)`, `(exceeded|exhausted) your (\w+ )?(quota|capacity)`, `resource (has been )?exhausted`,
		`free usage exceeded`, `limiting requests`, `throttl`, `retry delay`, status(`429`),
	)
	// exhausted is Google's name for a limit, which comes with advice about billing.
	exhausted  = anyOf(`resource exhausted`)
	badRequest = anyOf(
		`invalid (request|argument)`, `bad request`, `model not found`, `certificate`, status(`400|403|404|422`),
	)
	outage = anyOf(
		`overloaded`, `high (demand|load)`, `at capacity`, `capacity (is unavailable|exceeded|exhausted)`, `server (error|busy)`,
		`internal error`, `(service|temporarily) (is )?unavailable`, `bad gateway`, `timed out`, `gateway time out`,
		`(unable|failed) to connect`, `cannot connect`, `can.t reach`, `connection (error|refused|reset|closed|lost|failed)`,
		`stream disconnected`, `error sending request`, `fetch failed`, `network error`, `socket hang up`,
		`\bE(CONNRESET|CONNREFUSED|TIMEDOUT|NOTFOUND|AI_AGAIN|NETUNREACH)\b`, status(`408|50[0234]|52\d`),
	)
)

// Classify reads an agent's error message, or its code for the error. A time with no
// zone is taken to be in that of now.
func Classify(message string, now time.Time) Verdict {
	const maxBytes = 8 << 10
	// A message that was read from the screen may be wrapped anywhere.
	message = strings.Join(strings.Fields(message[:min(len(message), maxBytes)]), " ")
	reset, precision := findReset(message, now)
	verdict := Verdict{Cause: causeOf(message, !reset.IsZero())}
	if verdict.Curable() {
		verdict.Reset = reset
		verdict.Precision = precision
	}
	return verdict
}

func causeOf(message string, hasReset bool) Cause {
	isBilling := billing.MatchString(message)
	isLimit := usageLimit.MatchString(message)
	switch {
	case tooLong.MatchString(message):
		return TooLong
	case hasReset && (isLimit || isBilling), exhausted.MatchString(message):
		return UsageLimit
	case isBilling:
		return Billing
	case isLimit:
		return UsageLimit
	case auth.MatchString(message):
		return Auth
	case badRequest.MatchString(message):
		return BadRequest
	case outage.MatchString(message):
		return Outage
	}
	return Unknown
}
