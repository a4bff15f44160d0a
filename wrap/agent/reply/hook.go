package reply

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
)

// A hook sends a Reply as JSON in base64, in parts that are each short enough for one
// write. Each is the text of an OSC: "777;lineup;PART". The parts "<" and ">" enclose them.
const (
	hookCommand = "777"
	hookPrefix  = "lineup;"
	maxEncoded  = 4 << 20
)

// FromHook reports whether an OSC is a hook's.
func FromHook(number string, body []byte) bool {
	return number == hookCommand && bytes.HasPrefix(body, []byte(hookPrefix))
}

// Encode returns what a hook writes for a short reply.
func Encode(r Reply) string {
	data, _ := json.Marshal(r) // strings cannot fail
	osc := func(part string) string { return "\x1b]" + hookCommand + ";" + hookPrefix + part + "\a" }
	return osc("<") + osc(base64.StdEncoding.EncodeToString(data)) + osc(">")
}

// A Decoder puts a hook's parts together. Its zero value is ready.
type Decoder struct{ encoded []byte }

// Take takes the text of a hook's OSC, and reports whether that was the last part. What
// is damaged or too long gives an empty Reply.
func (d *Decoder) Take(body []byte) (r Reply, ended bool) {
	part := bytes.TrimPrefix(body, []byte(hookPrefix))
	switch {
	case string(part) == "<":
		d.encoded = nil
	case string(part) == ">":
		r = decode(d.encoded)
		d.encoded = nil
		return r, true
	case len(d.encoded) < maxEncoded:
		d.encoded = append(d.encoded, part...)
	}
	return Reply{}, false
}

func decode(encoded []byte) Reply {
	data, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if err != nil {
		return Reply{}
	}
	var r Reply
	err = json.Unmarshal(data, &r)
	if err != nil {
		return Reply{}
	}
	return r.checked()
}
