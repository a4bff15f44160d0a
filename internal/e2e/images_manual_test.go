//go:build manual

package e2e

import (
	"slices"
	"strings"
	"testing"
)

func TestTheOtherAgentsThatAttachImagesGetThem(t *testing.T) {
	eachAgent(t, []agent{opencode(), copilot()}, func(t *testing.T, a agent) {
		w := a.start(t, "bash")
		w.write("a.png", picture(t, 11))
		w.write("b.png", picture(t, 12))
		w.lineup("add", "--image", "a.png", "--image", "b.png", "look at")
		w.lineup("wait")

		prompt := strings.TrimPrefix(w.journal()[0], "> ")
		if got := w.model.Pictures(prompt); !slices.Equal(got, []int{11, 12}) {
			t.Errorf("%q came with images of widths %v", prompt, got)
		}
	})
}
