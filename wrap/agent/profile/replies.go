package profile

import (
	_ "embed" // for the hooks
	"maps"

	"lineup/internal/lib/program"
	"lineup/wrap/agent/reply"
)

// Replies says where an agent's replies and the ID of its session are read.
type Replies struct {
	// Hook adds to a launch what makes the agent send them.
	Hook func(*Launch)
	// Files describes its session files, which are read unless a hook has sent something.
	Files *reply.Files
}

// turnTask is the task that lineup's hooks report as done.
const turnTask = "lineup-turn"

var (
	//go:embed reply.sh
	replyHook string
	//go:embed qwen.sh
	qwenLauncher string
	//go:embed pi_reply.js
	piExtension string
)

// hookClaude adds a plugin, because only the last --settings counts. A variable names it,
// because Claude Code would repeat a flag in its advice on how to resume.
func hookClaude(l *Launch) {
	const pluginDirs = "CLAUDE_CODE_PLUGIN_DIRS"
	const hook = `[{"hooks": [{"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/reply.sh\" $PPID", "timeout": 10}]}]`
	l.addFiles(map[string]string{
		".claude-plugin/plugin.json": `{"name": "lineup"}`,
		"hooks/hooks.json":           `{"hooks": {"UserPromptSubmit": ` + hook + `, "Stop": ` + hook + `}}`,
		"reply.sh":                   replyHook,
	})
	dirs := program.Private
	if usersDirs, _ := program.Getenv(l.Env, pluginDirs); usersDirs != "" {
		dirs = usersDirs + ":" + dirs
	}
	l.Set = append(l.Set, pluginDirs+"="+dirs)
}

// hookQwen adds a file of default settings, which is the only way to give Qwen Code a hook
// for one launch.
func hookQwen(l *Launch) {
	const command = `sh \"${QWEN_CODE_SYSTEM_DEFAULTS_PATH%/*}/reply.sh\" $PPID ` + turnTask
	l.addFiles(map[string]string{
		"defaults.json": `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "` + command + `"}]}]}}`,
		"reply.sh":      replyHook,
	})
	l.Args = append([]string{"sh", "-c", qwenLauncher, program.Private + "/defaults.json"}, l.Args...)
}

func hookPi(l *Launch) {
	l.addFiles(map[string]string{"lineup.js": piExtension})
	l.Args = append(l.Args, "--extension", program.Private+"/lineup.js")
}

func (l *Launch) addFiles(files map[string]string) {
	maps.Copy(files, l.Files)
	l.Files = files
}
