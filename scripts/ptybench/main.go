//go:build linux

// Ptybench plays the terminal for wrappers of a PTY, and measures what each costs.
//
//	ptybench [FLAG...] NAME=COMMAND...
//
// In a COMMAND, {} stands for a child that echoes keys and floods on request. The
// wrappers take turns in each round. The table has the medians, and beside each its
// ratio to the first wrapper's.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"golang.org/x/sys/unix"
)

// A plan is how much to measure.
type plan struct{ rounds, idleRounds, mib, keys, soak int }

// The measures, besides the floods.
const (
	echo          = "echo µs"
	start         = "start ms"
	memory        = "memory MiB"
	privateMemory = "private memory MiB"
	memoryAfter   = "memory after the soak MiB"
	wakeUps       = "idle wake-ups/s"
)

// measures returns the names of the table's rows.
func measures() (names []string) {
	for _, f := range floods {
		names = append(names, f.measure)
	}
	return append(names, echo, start, memory, privateMemory, memoryAfter, wakeUps)
}

// samples holds each measure's values, by its name.
type samples map[string][]float64

func (s samples) add(name string, value float64) { s[name] = append(s[name], value) }

func (s samples) median(name string) float64 {
	return slices.Sorted(slices.Values(s[name]))[len(s[name])/2]
}

func main() {
	if os.Getenv(childVariable) != "" {
		runChild()
		return
	}
	var p plan
	flag.IntVar(&p.rounds, "rounds", 15, "how many turns each wrapper gets")
	flag.IntVar(&p.idleRounds, "idle-rounds", 3, "how many rounds also measure memory and wake-ups, which vary little")
	flag.IntVar(&p.mib, "mib", 8, "the size of each flood, in MiB")
	flag.IntVar(&p.keys, "keys", 300, "keystrokes in each round")
	flag.IntVar(&p.soak, "soak", 1024, "MiB of output after which memory is measured again, in the first round")
	flag.Parse()
	// Servers such as tmux's then stay among this process's descendants.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		log.Fatal(err)
	}
	results := make([]samples, flag.NArg())
	for i := range results {
		results[i] = samples{}
	}
	for range p.rounds {
		for i, arg := range flag.Args() {
			name, command, _ := strings.Cut(arg, "=")
			if err := p.round(command, results[i]); err != nil {
				log.Fatalf("%s: %v", name, err)
			}
		}
		p.soak = 0
		p.idleRounds--
	}
	if err := printTable(flag.Args(), results); err != nil {
		log.Fatal(err)
	}
}

func printTable(wrappers []string, results []samples) error {
	var out strings.Builder
	for _, wrapper := range wrappers {
		name, _, _ := strings.Cut(wrapper, "=")
		out.WriteString("\t" + name)
	}
	for _, measure := range measures() {
		if results[0][measure] == nil {
			continue
		}
		out.WriteString("\n" + measure)
		baseline := results[0].median(measure)
		for i, r := range results {
			median := r.median(measure)
			fmt.Fprintf(&out, "\t%.1f", median)
			if i > 0 && baseline > 0 {
				fmt.Fprintf(&out, " (%.2f)", median/baseline)
			}
		}
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	_, _ = fmt.Fprintln(w, out.String()) // Flush reports it
	return w.Flush()
}
