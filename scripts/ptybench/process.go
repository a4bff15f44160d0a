//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// numbers returns the numbers in the files that match a pattern.
func numbers(pattern string) (all []int) {
	files, _ := filepath.Glob(pattern)
	for _, file := range files {
		text, _ := os.ReadFile(file) // its process may just have ended
		for word := range strings.FieldsSeq(string(text)) {
			n, _ := strconv.Atoi(word)
			all = append(all, n)
		}
	}
	return all
}

func descendants(id int) (all []int) {
	for _, child := range numbers(fmt.Sprintf("/proc/%d/task/*/children", id)) {
		all = append(all, child)
		all = append(all, descendants(child)...)
	}
	return all
}

// usage returns the wrapper's resident MiB, and how often its threads have run.
func usage(child string) (resident, runs float64) {
	for _, id := range descendants(os.Getpid()) {
		pages := numbers(fmt.Sprintf("/proc/%d/statm", id))
		exe, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", id))
		if err != nil || exe == child || len(pages) < 2 {
			continue
		}
		resident += float64(pages[1]*os.Getpagesize()) / (1 << 20)
		for i, n := range numbers(fmt.Sprintf("/proc/%d/task/*/schedstat", id)) {
			if i%3 == 2 { // the third of each thread's numbers counts its time slices
				runs += float64(n)
			}
		}
	}
	return resident, runs
}

func killDescendants() {
	for _, id := range descendants(os.Getpid()) {
		_ = unix.Kill(id, unix.SIGKILL) // it may just have ended
	}
}

func reapChildren() {
	for {
		_, err := unix.Wait4(-1, nil, 0, nil)
		if errors.Is(err, unix.ECHILD) {
			return
		}
	}
}
