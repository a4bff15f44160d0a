// Lineup runs a coding agent and your shell on one terminal, and lets you line
// up prompts and !commands that run one at a time, in order.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"lineup/internal/cli"
)

func main() {
	runtime.GOMAXPROCS(min(2, runtime.NumCPU())) // each costs memory, and one mutex guards the work
	debug.SetGCPercent(25)                       // the heap is small, and the default lets it idle at 4 MiB
	os.Exit(cli.Main(os.Args))
}
