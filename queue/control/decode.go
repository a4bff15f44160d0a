package control

import (
	"encoding/json"
	"fmt"

	"lineup/queue/api"
	"lineup/queue/row"
)

// decodeRequest reads a request's rows one at a time. Decoding it whole would keep all of a
// large plan in memory several times over.
func decodeRequest(d *json.Decoder) (api.Request, error) {
	var request api.Request
	otherFields := map[string]json.RawMessage{}
	err := eachElement(d, func() error {
		token, err := d.Token()
		name, _ := token.(string) // a key always is one
		switch {
		case err != nil:
			return err
		case name == "rows":
			return eachElement(d, func() error {
				request.Rows = append(request.Rows, row.Row{})
				return d.Decode(&request.Rows[len(request.Rows)-1])
			})
		}
		var value json.RawMessage
		err = d.Decode(&value)
		otherFields[name] = value
		return err
	})
	if err != nil {
		return request, err
	}
	rest, _ := json.Marshal(otherFields) // they have been read as JSON
	err = json.Unmarshal(rest, &request)
	return request, err
}

// eachElement calls read for each element of the object or the array that comes next.
func eachElement(d *json.Decoder, read func() error) error {
	opening, err := d.Token()
	if err != nil {
		return err
	}
	if _, isDelimiter := opening.(json.Delim); !isDelimiter {
		return fmt.Errorf("%v is neither an object nor a list", opening)
	}
	for d.More() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = d.Token()
	return err
}
