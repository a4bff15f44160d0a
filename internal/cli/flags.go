package cli

import (
	"slices"

	"github.com/urfave/cli/v2"
)

// queueFlags are for any conversation, the demo's too.
func queueFlags() []cli.Flag {
	planFlags := []cli.Flag{fileFlag("load", "Queue the tasks of `PLAN` at the start"), byFlag()}
	return slices.Concat(planFlags, policyFlags(), []cli.Flag{
		toggle("exit-when-done", "Exit when the queue is done or paused; the status is 0 only if every row succeeded"),
		toggle("no-auto-queue", "Send what you type during a turn straight to the agent, instead of queueing it"),
		shellFlag(),
		configFlag(),
		fileFlag("debug-log", "Log lineup's decisions to `FILE`, without your text"),
	})
}

// runFlags are for lineup without a subcommand.
func runFlags() []cli.Flag {
	login := toggle("login", "Start the shell as a login shell")
	login.Aliases = []string{"l"}
	return append(queueFlags(),
		&cli.StringFlag{Name: "agent", Usage: "Treat the program as the agent called `NAME`; useful for a wrapper script"},
		login,
		&cli.StringFlag{Name: "ssh", Usage: "Run the agent and the shell on `HOST`, over ssh"},
		&cli.StringFlag{Name: "via", Usage: "Run the agent and the shell through `COMMAND`, such as 'docker exec -it box'"},
		fileFlag("dir", "Run the agent and the shell in `DIR`"),
	)
}

func configFlag() cli.Flag { return fileFlag("config", "Read the settings from `FILE`") }
func frontFlag() cli.Flag  { return toggle("front", "Add to the front of the queue") }
func jsonFlag() cli.Flag   { return toggle("json", "Print the result as JSON") }

func shellFlag() cli.Flag {
	f := fileFlag("shell", "Run commands in the shell at `PATH`")
	f.DefaultText = "$SHELL"
	return f
}

func toFlag() cli.Flag {
	return &cli.StringFlag{Name: "to", Usage: "Use the conversation with this `ID` or agent name"}
}

func toggle(name, usage string) *cli.BoolFlag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func fileFlag(name, usage string) *cli.StringFlag {
	return &cli.StringFlag{Name: name, Usage: usage, TakesFile: true}
}

// longName returns a flag as it is typed, such as "--front".
func longName(f cli.Flag) string {
	name := f.Names()[0]
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

// findFlag returns the flag with this long name, or nil.
func findFlag(flags []cli.Flag, name string) cli.Flag {
	for _, f := range flags {
		if longName(f) == name {
			return f
		}
	}
	return nil
}

func takesValue(f cli.Flag) bool {
	_, isToggle := f.(*cli.BoolFlag)
	return !isToggle
}

// text returns the value of a flag, which may come before or after a subcommand's name.
func text(c *cli.Context, flag string) string { return contextOf(c, flag).String(flag) }

// on is text for a toggle.
func on(c *cli.Context, flag string) bool { return contextOf(c, flag).Bool(flag) }

// contextOf returns the context in which a flag was given.
func contextOf(c *cli.Context, flag string) *cli.Context {
	for _, each := range c.Lineage() {
		if each.Command != nil && slices.Contains(each.LocalFlagNames(), flag) {
			return each
		}
	}
	return c
}

// anyGiven reports whether the command line has any of these flags.
func anyGiven(c *cli.Context, flags []cli.Flag) bool {
	return slices.ContainsFunc(flags, func(f cli.Flag) bool {
		name := f.Names()[0]
		return contextOf(c, name).IsSet(name)
	})
}

func isRemote(c *cli.Context) bool { return c.IsSet("ssh") || c.IsSet("via") }
