package prompt

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lineup/internal/lib/glyph"
	"lineup/queue"
)

// maxListed is how many candidates are named when Tab cannot choose.
const maxListed = 40

// A word is the text before the caret that Tab completes.
type word struct {
	start     int // of its last path element
	dir, base string
	command   bool // it is in a shell command, where names need escaping
	mention   int  // the offset after its @, or 0
}

func (p *Panel) word() word {
	f := p.field()
	text := f.String()[:f.Caret()]
	w := word{command: f.kind == queue.Command}
	if rest, ok := queue.CutWord(text, p.queue.Options().Word); ok && strings.HasPrefix(rest, "!") && !w.command {
		w.command, w.start = true, len(text)-len(rest)+1
	}
	if _, gate := queue.CutWord(text, queue.GateWord); gate {
		w.command = true
	}
	var path []byte
	for i := w.start; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && w.command && i+1 < len(text):
			i++
			path = append(path, text[i])
		case c == ' ' || c == '\n' || c == '\t' || w.command && strings.IndexByte(";|&<>(=", c) >= 0:
			path, w.start, w.mention = nil, i+1, 0
		case c == '@' && len(path) == 0 && !w.command:
			w.start, w.mention = i+1, i+1
		default:
			if path = append(path, c); c == '/' {
				w.start = i + 1
			}
		}
	}
	cut := strings.LastIndexByte(string(path), '/') + 1
	w.dir, w.base = string(path[:cut]), string(path[cut:])
	return w
}

func (p *Panel) beginCompletion(f *field) Request {
	typed := f.String()[:f.Caret()]
	for _, word := range p.queue.Options().Words() {
		if f.kind == queue.Prompt && typed != "" && strings.HasPrefix(word, typed) {
			f.Insert(word[len(typed):] + " ")
			return Nothing
		}
	}
	return Complete
}

// Completion returns the directory that Tab wants listed, as it was typed, and
// whether that is relative to the shell's directory rather than the agent's.
func (p *Panel) Completion() (dir string, inShell bool) {
	w := p.word()
	return w.dir, w.command
}

// Complete takes the names in that directory; those of directories end in a slash.
func (p *Panel) Complete(names []string) {
	w, f := p.word(), p.field()
	names = slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(name, w.base) || name[0] == '.' && w.base == "" || glyph.Inert(name) != name
	})
	if len(names) == 0 {
		p.Tell("no file starts with " + w.dir + w.base)
		return
	}
	common := commonPrefix(names)
	whole := len(names) == 1 && !strings.HasSuffix(common, "/")
	switch {
	case w.command:
		f.Replace(w.start, f.Caret(), escape(common, w.dir == ""))
	case whole && w.mention != 0 && strings.Contains(w.dir+common, " "):
		f.Replace(w.mention, f.Caret(), `"`+w.dir+common+`"`)
	default:
		f.Replace(w.start, f.Caret(), common)
	}
	if whole {
		f.Insert(" ")
	} else if len(names) > 1 {
		p.Tell(strings.Join(names[:min(len(names), maxListed)], "  "))
	}
}

func commonPrefix(names []string) string {
	common := names[0]
	for _, name := range names[1:] {
		for !strings.HasPrefix(name, common) {
			_, n := utf8.DecodeLastRuneInString(common)
			common = common[:len(common)-n]
		}
	}
	return common
}

// escape makes a file's name plain text to a shell, and never an option.
func escape(name string, startsWord bool) string {
	var out strings.Builder
	if startsWord && strings.HasPrefix(name, "-") {
		out.WriteString("./")
	}
	for _, r := range name {
		if r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+,:@", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
