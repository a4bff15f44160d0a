package mock

import (
	"encoding/json"
	"fmt"
	"strings"
)

// A call is the model's use of a tool. Its arguments are JSON.
type call struct{ name, namespace, arguments string }

func quote(s string) string {
	data, _ := json.Marshal(s) // a string always can be
	return string(data)
}

// chooseCall returns the first tool on offer that does what the script asks.
func chooseCall(script script, offered map[string]string) *call {
	if name, arguments, ok := strings.Cut(script["call"], " "); ok {
		return &call{name, offered[name], arguments}
	}
	for word, argument := range script {
		for _, c := range candidates(word, quote(argument)) {
			namespace, isOffered := offered[c.name]
			if !isOffered {
				continue
			}
			_, isCopilot := offered["view"]
			if isCopilot && c.name == "ask_user" { // Gemini CLI's tool has the same name
				c.arguments = `{"message":"Which one?","requestedSchema":{"properties":{"pick":{"type":"string","enum":["Red","Blue"]}}}}`
			}
			_, isKimi := offered["AgentSwarm"]
			if isKimi { // it refuses an argument that it does not know
				c.arguments = forKimi(c)
			}
			_, isCline := offered["run_commands"]
			if isCline && c.name == "spawn_agent" { // so has Codex's
				c.arguments = fmt.Sprintf(`{"systemPrompt":"mock","task":%q}`, subtask)
			}
			return &call{c.name, namespace, c.arguments}
		}
	}
	return nil
}

type candidate struct{ name, arguments string }

// forKimi returns the arguments that Kimi Code takes for a tool with one of Claude Code's names.
func forKimi(c candidate) string {
	if c.name == "Agent" {
		return fmt.Sprintf(`{"description":"mock","prompt":%q}`, subtask)
	}
	return strings.Replace(c.arguments, `"multiSelect":false,`, "", 1)
}

func candidates(word, command string) []candidate {
	const options = `"options":[{"label":"Red","description":"r"},{"label":"Blue","description":"b"}]`
	const question = `"question":"Which one?","header":"Pick",` + options
	shell := `{"description":"mock","command":` + command
	switch word {
	case "tool", "ask":
		var escalate string
		if word == "ask" {
			escalate = `,"sandbox_permissions":"require_escalated","justification":"mock"`
		}
		return []candidate{
			{"Bash", shell + "}"}, {"bash", shell + "}"}, {"run_shell_command", shell + `,"is_background":false}`},
			{"exec_command", `{"yield_time_ms":30000,"cmd":` + command + escalate + "}"},
			{"shell", `{"command":` + command + "}"}, {"run_commands", `{"commands":[` + command + "]}"},
		}
	case "bg":
		return []candidate{
			{"Bash", shell + `,"run_in_background":true}`}, {"bash", shell + `,"mode":"async"}`},
			{"run_shell_command", shell + `,"is_background":true}`}, {"exec_command", `{"yield_time_ms":300,"cmd":` + command + "}"},
			{"shell", `{"background":true,"command":` + command + "}"},
		}
	case "subagent":
		task := fmt.Sprintf(`{"description":"mock","name":"child","prompt":%q,"agent_type":"general-purpose","subagent_type":`, subtask)
		return []candidate{
			{"Agent", task + `"general-purpose"}`}, {"task", task + `"general"}`},
			{"agent", fmt.Sprintf(`{"description":"mock","prompt":%q,"subagent_type":"general-purpose"}`, subtask)},
			{"invoke_agent", fmt.Sprintf(`{"agent_name":"generalist","prompt":%q}`, subtask)},
			{"subagent", fmt.Sprintf(`{"agent":"general","description":"mock","prompt":%q}`, subtask)},
			{"spawn_agent", fmt.Sprintf(`{"message":%q}`, subtask)},
		}
	case "question":
		return []candidate{
			{"AskUserQuestion", `{"questions":[{"multiSelect":false,` + question + "}]}"},
			{"ask_user_question", `{"questions":[{"multiSelect":false,` + question + "}]}"},
			{"question", `{"questions":[{` + question + "}]}"},
			{"ask_question", `{"question":"Which one?","options":["Red","Blue"]}`},
			{"request_user_input", `{"questions":[{"id":"pick",` + question + "}]}"},
			{"ask_user", `{"questions":[{"type":"choice",` + question + "}]}"},
		}
	}
	return nil
}
