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

// A usage is what a wrapper's processes have taken.
type usage struct {
	// resident is in MiB. private leaves out the pages of files, such as the program itself.
	resident, private float64
	// runs counts how often their threads have run.
	runs float64
}

func mebibytes(pages int) float64 { return float64(pages*os.Getpagesize()) / (1 << 20) }

func measureUsage(child string) (u usage) {
	for _, id := range descendants(os.Getpid()) {
		pages := numbers(fmt.Sprintf("/proc/%d/statm", id))
		exe, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", id))
		if err != nil || exe == child || len(pages) < 3 {
			continue
		}
		u.resident += mebibytes(pages[1])
		u.private += mebibytes(pages[1] - pages[2])
		for i, n := range numbers(fmt.Sprintf("/proc/%d/task/*/schedstat", id)) {
			if i%3 == 2 { // the third of each thread's numbers counts its time slices
				u.runs += float64(n)
			}
		}
	}
	return u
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
