package mock

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Writes are not checked: they fail when the agent cancels, and that ends words.

func (a answer) json(body string) {
	a.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprint(a, body)
}

func (a answer) data(body string) {
	a.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(a, "data: %s\n\n", body)
	_ = http.NewResponseController(a.ResponseWriter).Flush()
}

func (a answer) event(name, fields string) {
	a.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(a, "event: %s\n", name)
	a.data(fmt.Sprintf(`{"type":%q%s}`, name, fields))
}

func (a answer) anthropic(stream bool) {
	const usage = `"usage":{"input_tokens":10,"output_tokens":5}`
	message := `{"id":"msg_` + a.id + `","type":"message","role":"assistant","model":"mock",` + usage
	if !stream {
		a.json(message + `,"stop_reason":"end_turn","content":[{"type":"text","text":` + quote(strings.Join(slices.Collect(a.words), "")) + "}]}")
		return
	}
	a.event("message_start", `,"message":`+message+`,"content":[]}`)
	stop := "end_turn"
	index := `,"index":0`
	if a.call == nil || a.announce {
		a.event("content_block_start", index+`,"content_block":{"type":"text","text":""}`)
		for word := range a.words {
			a.event("content_block_delta", index+`,"delta":{"type":"text_delta","text":`+quote(word)+"}")
		}
		a.event("content_block_stop", index)
		index = `,"index":1`
	}
	if c := a.call; c != nil {
		stop = "tool_use"
		a.event("content_block_start", index+fmt.Sprintf(`,"content_block":{"type":"tool_use","id":"toolu_%s","name":%q,"input":{}}`, a.id, c.name))
		a.event("content_block_delta", index+`,"delta":{"type":"input_json_delta","partial_json":`+quote(c.arguments)+"}")
		a.event("content_block_stop", index)
	}
	a.event("message_delta", `,"delta":{"stop_reason":"`+stop+`"},`+usage)
	a.event("message_stop", "")
}

func (a answer) gemini(stream bool, tools map[string]string) {
	response := func(part, finish string) string {
		return `{"candidates":[{"content":{"role":"model","parts":[` + part + "]}" + finish + `}],"usageMetadata":{"promptTokenCount":10,"totalTokenCount":15}}`
	}
	const stop = `,"finishReason":"STOP"`
	if !stream {
		a.json(response(`{"text":"{\"next_speaker\":\"user\"}"}`, stop))
		return
	}
	c := a.call
	if c == nil || a.announce {
		for word := range a.words {
			a.data(response(`{"text":`+quote(word)+"}", ""))
		}
	}
	if _, subagent := tools["complete_task"]; subagent && c == nil {
		c = &call{name: "complete_task", arguments: `{"result":{"response":"done"}}`}
	}
	last := `{"text":""}`
	if c != nil {
		last = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, c.name, c.arguments)
	}
	a.data(response(last, stop))
}

func (a answer) responses() {
	a.event("response.created", `,"response":{"id":"resp_`+a.id+`"}`)
	item := `{"type":"message","id":"msg_` + a.id + `","role":"assistant","content":[`
	if c := a.call; c != nil {
		var namespace string
		if c.namespace != "" {
			namespace = `,"namespace":` + quote(c.namespace)
		}
		item = fmt.Sprintf(`{"type":"function_call","id":"fc_%s","call_id":"call_%[1]s","name":%q,"arguments":%s%s}`, a.id, c.name, quote(c.arguments), namespace)
	} else {
		a.event("response.output_item.added", `,"output_index":0,"item":`+item+"]}")
		var whole strings.Builder
		for word := range a.words {
			whole.WriteString(word)
			a.event("response.output_text.delta", `,"item_id":"msg_`+a.id+`","output_index":0,"content_index":0,"delta":`+quote(word))
		}
		item += `{"type":"output_text","text":` + quote(whole.String()) + "}]}"
	}
	a.event("response.output_item.done", `,"output_index":0,"item":`+item)
	a.event("response.completed", `,"response":{"id":"resp_`+a.id+`","status":"completed","output":[`+item+`],"usage":{"input_tokens":10,"output_tokens":5,"total_tokens":15}}`)
}

func (a answer) chat() {
	chunk := func(delta, finish, usage string) {
		a.data(`{"id":"chat_` + a.id + `","object":"chat.completion.chunk","created":0,"model":"mock","choices":[{"index":0,"delta":` + delta + `,"finish_reason":` + finish + "}]" + usage + "}")
	}
	finish := `"stop"`
	if c := a.call; c != nil {
		finish = `"tool_calls"`
		chunk(fmt.Sprintf(`{"role":"assistant","tool_calls":[{"index":0,"id":"call_%s","type":"function","function":{"name":%q,"arguments":%s}}]}`, a.id, c.name, quote(c.arguments)), "null", "")
	} else {
		for word := range a.words {
			chunk(`{"role":"assistant","content":`+quote(word)+"}", "null", "")
		}
	}
	chunk("{}", finish, `,"usage":{"prompt_tokens":10,"completion_tokens":5,"total_tokens":15}`)
	a.data("[DONE]")
}
