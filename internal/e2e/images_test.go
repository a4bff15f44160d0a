package e2e

import (
	"bufio"
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"lineup/internal/testing/testenv"
	"lineup/queue"
	"lineup/queue/images"
	"lineup/queue/reason"
)

// picture returns a square PNG of noise, which takes a byte for each pixel.
func picture(t *testing.T, width int) string {
	t.Helper()
	noise := image.NewGray(image.Rect(0, 0, width, width))
	_, err := rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	must(t, err)
	var encoded bytes.Buffer
	must(t, png.Encode(&encoded, noise))
	return encoded.String()
}

// gotPictures waits for a prompt that has these words in order, and checks the widths of
// the images that came with it.
func (w *world) gotPictures(widths []int, words ...string) {
	w.t.Helper()
	var prompt string
	w.until("the model to answer "+strings.Join(words, " "), func() bool {
		for _, line := range w.journal() {
			text, ended := strings.CutPrefix(line, "< ")
			if ended && inOrder(text, words...) {
				prompt = strings.ReplaceAll(text, `\n`, "\n")
			}
		}
		return prompt != ""
	})
	if got := w.model.Pictures(prompt); !slices.Equal(got, widths) {
		w.t.Errorf("%q came with images of widths %v, not %v", prompt, got, widths)
	}
}

// startX gives the world an X server of its own.
func (w *world) startX() {
	w.t.Helper()
	needIsolation(w.t)
	testenv.Program(w.t, "xclip")
	// Its only socket is an abstract one, which no other network namespace can see.
	server := exec.Command(testenv.Program(w.t, "Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-nolisten", "unix", "-noreset", "-screen", "0", "64x64x24")
	out, err := server.StdoutPipe()
	must(w.t, err)
	must(w.t, server.Start())
	w.t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	must(w.t, err)
	w.env = append(w.env, "DISPLAY=:"+strings.TrimSpace(number))
}

// copyToClipboard leaves xclip serving a file, until the X server ends.
func (w *world) copyToClipboard(file string) {
	w.t.Helper()
	w.shell("xclip -selection clipboard -t image/png " + file + " >/dev/null 2>&1")
	w.until("the clipboard to have the image", func() bool {
		return strings.Contains(w.shell("xclip -selection clipboard -o -t TARGETS"), "image/png")
	})
}

func TestImagesPastedDuringATurnReachTheModel(t *testing.T) {
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		w := a.install(newWorld(t, "bash"))
		w.env = append(w.env, "XDG_STATE_HOME="+w.home+"/my state")
		w.startX()
		w.open().launch(a.wrapped())
		w.write("screen shot.png", picture(t, 11))
		w.write("b.png", picture(t, 12))
		w.write("copied.png", picture(t, 13))
		w.copyToClipboard("copied.png")
		w.hold("one [hold]")
		w.state(queue.Busy)

		w.send("why does ")
		w.paste(w.work + `/screen\ shot.png `)
		w.send(" differ from ")
		w.paste("file://" + w.work + "/b.png")
		w.enter(" so much")
		w.see("1 queued", "why does [Image 1] differ from [Image 2] so much")
		w.press("C-v")
		w.enter(" is from the clipboard")
		w.see("2 queued", "[Image 1] is from the clipboard")
		must(t, os.Remove(w.work+"/screen shot.png"))
		w.lineup("add", "--image", "b.png", "--image", "copied.png")
		w.lineup("mv", "3", "1")
		w.model.Release()

		w.gotPictures([]int{11, 12}, "why does [Image #", "differ from [Image #", "so much")
		w.gotPictures([]int{13}, "[Image #", "is from the clipboard")
		movedUp := strings.TrimPrefix(w.journal()[2], "> ")
		if got := w.model.Pictures(movedUp); !slices.Equal(got, []int{12, 13}) {
			t.Errorf("the row of nothing but images became %q, with widths %v", movedUp, got)
		}
	})
}

func TestAQueuedImageBringsNothingFromTheClipboard(t *testing.T) {
	eachAgent(t, []agent{opencode(), copilot(), cline()}, func(t *testing.T, a agent) {
		w := a.install(newWorld(t, "bash"))
		w.startX()
		w.write("a.png", picture(t, 11))
		w.write("b.png", picture(t, 12))
		w.write("copied.png", picture(t, 13))
		w.copyToClipboard("copied.png")
		w.open().launch(a.wrapped())
		w.lineup("add", "--image", "a.png", "--image", "b.png", "compare")
		w.lineup("add", "next")
		w.gotPictures([]int{11, 12}, "compare")
		w.gotPictures(nil, "next")
	})
}

func TestAnImageSurvivesACrashAndGoesToAnotherMachine(t *testing.T) {
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		w, _ := a.overSSH(t)
		w.write("a.png", picture(t, 600))
		w.write("b.png", picture(t, 21))
		w.lineup("pause", "--to", a.name)
		w.lineup("add", "--to", a.name, "--image", "a.png", "look at")
		w.paste(w.work + "/b.png")
		w.send(" was a draft")
		w.see("[Image 1] was a draft")
		w.untilSaved("was a draft")
		must(t, os.Remove(w.work+"/a.png"))
		must(t, os.Remove(w.work+"/b.png"))
		must(t, syscall.Kill(w.waitsFor(reason.HeldByUser).ID.Process, syscall.SIGKILL))

		w.tmux("new-window", "-c", w.work, "lineup --ssh box "+a.line())
		w.see("saved from last time")
		w.idle()
		w.lineup("restore", "--to", a.name)
		w.lineup("resume", "--to", a.name)
		w.gotPictures([]int{600}, "look at [Image #1]")
		w.press(`C-\`)
		w.see("[Image 1] was a draft")
		w.press("Enter")
		w.gotPictures([]int{21}, "[Image #", "was a draft")

		farImages := func() int {
			files, _ := filepath.Glob(w.root + "/far/*/*.png")
			return len(files)
		}
		if n := farImages(); n != 2 {
			t.Errorf("the other machine has %d images, not 2", n)
		}
		if modes := w.shell("find ~/.local/state/lineup ../far/*/*.png -perm /077"); modes != "" {
			t.Errorf("others can reach %s", modes)
		}
		must(t, syscall.Kill(w.state(queue.Idle).ID.Process, syscall.SIGKILL))
		w.until("the images to be removed from the other machine", func() bool { return farImages() == 0 })
	})
}

func TestTheLargestImageCrossesALinkAndALargerOneIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.serveSSH("")
	w.open().launch("lineup --ssh box " + w.demoNamed("pretend"))
	small := picture(t, 64)
	largest := strings.Repeat(small, images.MaxBytes/len(small)+1)[:images.MaxBytes]
	w.write("largest.png", largest)
	w.write("larger.png", largest+"x")
	w.write("words.png", "no image")

	w.fails(2, "at most 10 MiB", "add", "--image", "larger.png", "look")
	w.fails(2, "not a PNG", "add", "--image", "words.png", "look")
	w.fails(2, "no such file", "add", "--image", "missing.png", "look")
	w.fails(2, "is a command", "add", "--image", "largest.png", "/gate true")
	w.press(`C-\`)
	w.send("look at ")
	w.paste(w.work + "/larger.png")
	w.see("at most 10 MiB")
	w.see("look at " + w.work + "/larger.png")
	w.press("C-c", "Escape")

	w.lineup("pause", "--to", "pretend")
	if said := w.lineup("add", "--to", "pretend", "--image", "largest.png", "look"); !strings.Contains(said, "will get the path") {
		t.Errorf("add said %q", said)
	}
	w.see("look [Image 1]", "image is sent as a path")
	w.lineup("resume", "--to", "pretend")
	w.lineup("wait", "--to", "pretend")
	w.see("look " + w.root + "/far/")
	if differs := w.shell("cmp largest.png ../far/*/*.png 2>&1"); differs != "" {
		t.Error(differs)
	}
}
