package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"lineup/internal/e2e/mock"
	"lineup/internal/testing/testenv"
)

// A pair is one program on two terminals: bare, and under lineup with room for its panel.
type pair struct {
	*world
	bare, wrapped judge
	rows, panel   int
	played        int
	// resized is set once a terminal has changed size, after which each may have moved
	// other rows between its screen and its scrollback.
	resized bool
}

const pairCols, pairRows = 60, 12

// player prints the files 1, 2 and so on as they appear.
const player = `stty raw -echo; n=1; while until [ -e $n ]; do sleep 0.01; done; do cat $n; printf '\033]2;%s\007' $n; n=$((n+1)); done`

// An opener starts a program on a pair of terminals.
type opener func(t *testing.T, program string, cols, rows int) *pair

// eachJudge runs a test on each terminal, trusted to keep its scrollback and not.
func eachJudge(t *testing.T, test func(t *testing.T, judge string, open opener)) {
	t.Helper()
	for name, newJudge := range judges() {
		for _, safe := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s,safe=%t", name, safe), func(t *testing.T) {
				t.Parallel()
				test(t, name, func(t *testing.T, program string, cols, rows int) *pair {
					w := newWorld(t, "bash")
					w.configure(fmt.Sprintf("safe_scrollback = %t\nlog = false", safe))
					w.script("program", program)
					p := &pair{world: w, rows: rows, panel: 1}
					p.bare = newJudge(w, "exec program", cols, rows)
					p.wrapped = newJudge(w, "exec lineup program", cols, rows+1)
					p.same("the start")
					return p
				})
			})
		}
	}
}

func (p *pair) play(output string) {
	p.t.Helper()
	p.played++
	p.write("next", output)
	p.shell(fmt.Sprintf("mv next %d", p.played))
	p.until("the output to be played", func() bool {
		return p.bare.state().Title == fmt.Sprint(p.played) && p.wrapped.state().Title == fmt.Sprint(p.played)
	})
}

// view returns the program's part of a terminal, and what is below it.
func (p *pair) view(j judge) (own, below string) {
	s := j.state()
	end := min(len(s.Rows), s.History+p.rows)
	own = fmt.Sprintf("%s\ncursor at %d,%d", strings.TrimRight(strings.Join(s.Rows[:end], "\n"), "\n"), s.X, s.History+s.Y)
	if !p.resized {
		own += fmt.Sprintf(" with %d rows of scrollback", s.History)
	}
	return own, strings.Join(s.Rows[end:], "\n")
}

// same waits until both show the same, with the panel whole beneath.
func (p *pair) same(after string) {
	p.t.Helper()
	var bare, wrapped, panel string
	for late := time.Now().Add(patience); time.Now().Before(late); {
		bare, _ = p.view(p.bare)
		wrapped, panel = p.view(p.wrapped)
		if bare == wrapped && p.isWhole(panel) {
			return
		}
	}
	bare, wrapped = fromFirstDifference(bare, wrapped)
	p.t.Fatalf("after %.1500q, from the first difference\nbare:\n%.900s\nwrapped:\n%.900s\npanel:\n%s", after, bare, wrapped, panel)
}

// isWhole reports whether the panel has its height and its status, and none of the
// program's output, all of which has a #.
func (p *pair) isWhole(panel string) bool {
	height := strings.Count(panel, "\n") + 1
	statusRows := strings.Count(panel, "lineup ·") + strings.Count(panel, "queued")
	return height == p.panel && statusRows == 1 && !strings.Contains(panel, "#")
}

// fromFirstDifference drops the lines that a and b start with in common.
func fromFirstDifference(a, b string) (string, string) {
	for {
		line, _, more := strings.Cut(a, "\n")
		if !more || !strings.HasPrefix(b, line+"\n") {
			return a, b
		}
		a = a[len(line)+1:]
		b = b[len(line)+1:]
	}
}

func numbered(prefix string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "#%s%d\r\n", prefix, i)
	}
	return text.String()
}

// damage holds the sequences that would reach the panel if they were passed on.
func damage() map[string][]string {
	const csi = "\x1b["
	full := strings.Repeat("#", pairCols)
	belowRegion := csi + "3;6r" + csi + "9H"
	return map[string][]string{
		"scrolling": {numbered("a", 40), full + full + full + "#"},

		"ED 0":         {csi + "5;3H" + csi + "J"},
		"ED 0 at home": {csi + "H" + csi + "J"},
		"ED 1":         {csi + "5;3H" + csi + "1J"},
		"ED 2":         {csi + "2J"},
		"ED 3":         {csi + "3J"},
		"RIS":          {"\x1bc"},
		"DECSTR":       {csi + "!p"},

		"DECSTBM reset":            {csi + "2;5r" + csi + "r"},
		"DECSTBM without a bottom": {csi + "3r"},
		"DECSTBM too big":          {csi + "2;99r"},
		"alternate screen":         {csi + "?1049h" + numbered("alt", 20), csi + "?1049l"},

		"CUP": {csi + "99;5H#"},
		"VPA": {csi + "99d#"},
		"VPR": {csi + "H" + csi + "99e#"},
		"CUD": {csi + "99B#"},
		"CNL": {csi + "99E#"},

		"CUD below a region":  {belowRegion + csi + "99B#"},
		"LF below a region":   {belowRegion + numbered("b", 9)},
		"wrap below a region": {belowRegion + csi + "12H" + full + "##", csi + "2K"},
		"IL below a region":   {belowRegion + csi + "2L#"},
		"DL below a region":   {belowRegion + csi + "2M#"},

		"IL and DL": {csi + "4H" + csi + "3L#" + csi + "2M"},
		"SU":        {csi + "3S#"},
		"RI":        {csi + "H\x1bM\x1bM#"},
		"REP":       {"#" + csi + "20b"},
		"DECSC":     {csi + "2;2H" + csi + "31m\x1b7" + csi + "m" + csi + "9H" + csi + "J", "\x1b8#"},
		"SCOSC":     {csi + "2;2H" + csi + "s" + csi + "9H" + csi + "J", csi + "u#"},

		// The child's state must outlast the repainting that ED causes.
		"pending wrap":        {csi + "J" + full, "#next"},
		"origin mode":         {csi + "3;8r" + csi + "?6h" + csi + "J", csi + "2;2H#" + csi + "?6l"},
		"colours":             {csi + "44;1m" + csi + "J#", numbered("c", 3) + csi + "m"},
		"insert mode":         {csi + "4h" + csi + "2H" + csi + "J#", "\r##" + csi + "4l"},
		"no autowrap":         {csi + "?7l" + csi + "J" + full, "##\r" + csi + "?7h"},
		"line drawing":        {"\x1b(0" + csi + "Jlqk", "mqj\x1b(B"},
		"synchronized output": {csi + "?2026h" + csi + "J#" + csi + "?2026l"},
		"wide text":           {strings.Repeat("日本語", 31), "e\u0301"},
	}
}

func TestWhatWouldDamageThePanelChangesNothing(t *testing.T) {
	eachJudge(t, func(t *testing.T, judge string, open opener) {
		for name, steps := range damage() {
			// tmux itself ignores VPR, and acts on IL and DL outside a region.
			if judge == "tmux" && slices.Contains([]string{"VPR", "IL below a region", "DL below a region"}, name) {
				continue
			}
			t.Run(name, func(t *testing.T) {
				p := open(t, player, pairCols, pairRows)
				for _, step := range slices.Concat([]string{numbered("before", 15)}, steps, []string{numbered("after", 15)}) {
					p.play(step)
					if name == "wrap below a region" && step == steps[0] {
						continue // xterm.js marks a row that it writes over as wrapped, until that is erased
					}
					p.same(step)
				}
			})
		}
	})
}

func randomStream(random *rand.Rand) string {
	var out strings.Builder
	for range 40 {
		n := random.IntN(pairRows+4) + 1 // a row, which may be off the screen
		m := random.IntN(pairCols+4) + 1 // a column, likewise
		pieces := []string{
			strings.Repeat("#x", m), "#word ", "#日本", "\r\n", "\r\n", "\r\n", "\r", "\r\t", "\r\x1bM", "\r\x1bD", "\x1bE", "\r\x1b7\x1b[5H\x1b[J#\x1b8",
			fmt.Sprintf("\x1b[%d;%dH", n, m), fmt.Sprintf("\r\x1b[%d%c", n, "ABEFd"[m%5]), fmt.Sprintf("\x1b[%dG\x1b[%d%c", m, n%3, "JKP@X"[m%5]),
			fmt.Sprintf("\x1b[%d;3%dm", n%3, m%8), "\x1b[m", fmt.Sprintf("\x1b[38;5;%dm", m), fmt.Sprintf("\r\x1b[%d%c", n%4+1, "ST"[m%2]),
			fmt.Sprintf("\x1b[%d;%dr\x1b[%[1]dH\x1b[%[3]c#\r\n\n\x1b[r", n%5+1, n+5, "LM"[m%2]),
		}
		out.WriteString(pieces[random.IntN(len(pieces))])
	}
	return out.String()
}

func TestRandomStreamsComeOutTheSame(t *testing.T) {
	eachJudge(t, func(t *testing.T, _ string, open opener) {
		for seed := range uint64(10) {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				p := open(t, player, pairCols, pairRows)
				random := rand.New(rand.NewPCG(seed, 7))
				for range 8 {
					stream := randomStream(random)
					p.play(stream)
					p.same(stream)
				}
			})
		}
	})
}

// A geometry is the size of the window and the height of the panel.
type geometry struct{ cols, rows, panel int }

// change changes either the panel or the window. The bare terminal gets what is left.
func (p *pair) change(to geometry) {
	p.t.Helper()
	switch {
	case to.panel > p.panel:
		p.lineup("pause")
		p.lineup("add", "a row")
	case to.panel < p.panel:
		p.lineup("rm", fmt.Sprint(p.world.rows()[0].ID))
	default:
		p.wrapped.resize(to.cols, to.rows)
	}
	p.rows = to.rows - to.panel
	p.panel = to.panel
	p.resized = true
	p.bare.resize(to.cols, p.rows)
	p.same(fmt.Sprintf("a change to %+v", to))
}

func changes() []geometry {
	return []geometry{{80, 21, 4}, {80, 15, 4}, {80, 26, 4}, {64, 26, 4}, {90, 26, 4}, {90, 26, 1}, {50, 12, 1}}
}

func TestThePanelAndTheWindowChangeSizeWithNothingLostOrDoubled(t *testing.T) {
	eachJudge(t, func(t *testing.T, _ string, open opener) {
		p := open(t, player, 80, 20)
		for i, c := range changes() {
			p.play(numbered(fmt.Sprint(i, "-"), 25) + "#half")
			p.change(c)
		}
	})
}

// rest waits until the programs that are listed in the file "programs" have their size and
// are asleep. Even on a bare terminal, vim and less miss a resize that comes as they draw.
func (p *pair) rest(cols int) {
	p.t.Helper()
	const look = `while read -r pid tty; do stty size <"$tty"; ps -o state= -p "$pid" | cut -c1; done <programs`
	p.until("both programs to rest", func() bool { return p.shell(look) == strings.Repeat(fmt.Sprintf("%d %d\nS\n", p.rows, cols), 2) })
}

// key sends both programs keys that change what they show.
func (p *pair) key(keys string) {
	p.t.Helper()
	before, _ := p.view(p.bare)
	p.bare.send(keys)
	p.wrapped.send(keys)
	p.until("the keys to show", func() bool {
		now, _ := p.view(p.bare)
		return now != before
	})
	p.same(keys)
}

func TestVimAndLessComeOutTheSame(t *testing.T) {
	eachJudge(t, func(t *testing.T, _ string, open opener) {
		for name, keys := range map[string][]string{
			"vim -n -u NONE -i NONE -N --cmd 'syntax on|set nu noesckeys' -c 'e ++ff=unix f.sh'": {"\x06", "3dd", "Onew\x1b", ":split\r", "G", "\x19\x19", "/7\r"},
			"less -R f.sh": {" ", "jjj", "kk", "/7\r", "G", "b", "g"},
		} {
			t.Run(name[:4], func(t *testing.T) {
				testenv.Program(t, strings.Fields(name)[0])
				cols := 80
				p := open(t, `echo $$ "$(tty)" >>programs; read -r _; exec `+name, cols, 20)
				p.write("f.sh", strings.ReplaceAll(numbered(" echo 'x' ", 200), "\r", ""))
				for _, j := range []judge{p.bare, p.wrapped} {
					j.send("\r")
					p.until("the text", func() bool { return strings.Contains(strings.Join(j.state().Rows, ""), "echo") })
				}
				for i, c := range changes() {
					p.key(keys[i])
					p.rest(cols)
					p.change(c)
					cols = c.cols
					p.rest(cols)
					p.same("the redrawing")
				}
			})
		}
	})
}

// promptBareAgent starts a turn in an agent that is not under lineup. One that is still
// starting may drop a paste that the terminal has echoed, or an Enter that follows it
// closely, so both are tried again until the model has a request.
func promptBareAgent(w *world, prompt string) {
	w.t.Helper()
	const retry = 500 * time.Millisecond
	var triedAt, pastedAt time.Time
	w.until("a turn", func() bool {
		if len(w.journal()) > 0 {
			return true
		}
		if time.Since(triedAt) < retry {
			return false
		}
		triedAt = time.Now()
		if strings.Contains(w.screen(), prompt) && time.Since(pastedAt) < 8*retry {
			w.press("Enter")
		} else {
			w.paste(prompt)
			pastedAt = triedAt
		}
		return false
	})
}

func TestRecordingsOfTheAgentsComeOutTheSame(t *testing.T) {
	eachAgent(t, allAgents(), func(t *testing.T, a agent) {
		w := a.install(newWorld(t, "bash")).open()
		w.tmux("pipe-pane", "cat >"+w.work+"/recording")
		w.enter(a.line() + map[string]string{"codex": " --no-alt-screen"}[a.name])
		promptBareAgent(w, "one [lines 40]")
		w.see(mock.Reply)
		recording := w.read("recording")
		eachJudge(t, func(t *testing.T, _ string, open opener) {
			p := open(t, player, 100, 30)
			p.play(recording + "\x18")
			p.same("the recording")
		})
	})
}

func TestScrollbackIsKeptInZellij(t *testing.T) {
	t.Parallel()
	zellij := testenv.Program(t, "zellij")
	w := newWorld(t, "bash")
	w.write(w.home+"/.config/zellij/config.kdl", "show_startup_tips false\nshow_release_notes false\nsession_serialization false\n")
	w.write("layout.kdl", "layout {\npane borderless=true\n}\n")
	t.Cleanup(func() { w.shell(zellij + " kill-session test") })
	w.open().enter(zellij + " --session test --new-session-with-layout ./layout.kdl")
	w.see("inner$")
	long := strings.Repeat("wrapped", 40)
	w.enter("lineup sh -c 'seq -f row%g 100; echo " + long + "; seq -f more%g 50; read x'")
	w.see("more50", "auto-queue")
	var want strings.Builder
	for i := range 100 {
		fmt.Fprintf(&want, "row%d\n", i+1)
	}
	w.until("the scrollback to be whole", func() bool {
		all := w.shell(zellij + " --session test action dump-screen --full dump && cat dump")
		return strings.Contains(all, want.String()+long+"\nmore1\n") && strings.Count(all, "auto-queue") == 1
	})
}

func TestKeysGetThroughAFloodAndADeafChildBlocksNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").open()
	w.enter("lineup yes; echo status $?")
	w.see("y\ny\n", "auto-queue")
	w.press("C-c")
	w.see("status 130")
	w.launch("clear; lineup sh -c 'stty raw -echo; echo deaf; await go'")
	w.see("deaf")
	w.paste(strings.Repeat("unread ", 100_000))
	w.press(`C-\`)
	w.enter("!note still working")
	w.expect("still working")
}
