//go:build manual

package e2e

import (
	"fmt"
	"html"
	"os"
	"strings"
	"testing"
)

func TestScreenshot(t *testing.T) {
	const cols, rows, width, height = 84, 21, 9, 19
	w := newWorld(t, "bash").open()
	w.resize(cols, rows)
	w.launch("clear; lineup demo")
	w.enter("write a parser for the config file [slow 60]", "add tests for the parser", "!go test ./...", "fix whatever failed: {{output}}", "/gate --fix go vet ./...")
	w.send("!git push")
	w.see("4 queued", "git push")
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-12 -10 %d %d" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15">`+
		"\n"+`<rect x="-12" y="-10" width="%[1]d" height="%[2]d" rx="8" fill="#16181d"/>`+"\n", cols*width+24, rows*height+24)
	look := tmuxLook{}
	for y, row := range strings.Split(w.tmux("capture-pane", "-p", "-e"), "\n") {
		x := 0
		for i, run := range strings.Split(row, "\x1b[") {
			if i > 0 {
				var params string
				params, run, _ = strings.Cut(run, "m")
				look.apply(params)
			}
			if n := len([]rune(run)); strings.TrimSpace(run) != "" {
				fmt.Fprintf(&svg, `<text x="%d" y="%d" textLength="%d" xml:space="preserve" fill="%s"%s%s>%s</text>`+"\n", x*width, (y+1)*height-4, n*width,
					map[string]string{"": "#dcdfe4", "31": "#e06c75", "33": "#e5c07b", "94": "#61afef"}[look[lookForeground]],
					map[string]string{"on": ` font-weight="bold"`}[look["1"]], map[string]string{"on": ` opacity=".6"`}[look["2"]], html.EscapeString(run))
			}
			x += len([]rune(run))
		}
	}
	var x, y int
	_, err := fmt.Sscan(w.show("#{cursor_x} #{cursor_y}"), &x, &y)
	must(t, err)
	fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="2" height="%d" fill="#dcdfe4"/>`+"\n</svg>\n", x*width, y*height, height)
	must(t, os.WriteFile("../../docs/lineup.svg", []byte(svg.String()), 0o644))
}
