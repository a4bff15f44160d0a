// Lineup runs a coding agent and your shell on one terminal, and lets you line
// up prompts and !commands that run one at a time, in order.
package main

import (
	"os"

	"lineup/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args)) }
