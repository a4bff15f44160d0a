package prompt

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lineup/internal/lib/glyph"
	"lineup/queue/row"
)

// maxListed is how many candidates are named when Tab cannot choose.
const maxListed = 40

// A word is the path before the caret, which Tab completes.
type word struct {
	start     int // of its last element
	dir, base string
	inCommand bool // names need escaping there
	mention   int  // the offset after its @, or 0
}

func (p *Panel) wordAtCaret() word {
	f := p.field()
	text := f.String()[:f.Caret()]
	var w word
	w.start, w.inCommand = p.syntax().CommandOffset(row.Row{Kind: f.kind, Text: text})
	separators := " \t\n"
	if w.inCommand {
		separators += ";|&<>(="
	}
	var path []byte
	for i := w.start; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && w.inCommand && i+1 < len(text):
			i++
			path = append(path, text[i])
		case strings.IndexByte(separators, c) >= 0:
			path = nil
			w.start = i + 1
			w.mention = 0
		case c == '@' && len(path) == 0 && !w.inCommand:
			w.start = i + 1
			w.mention = i + 1
		case c == '/':
			path = append(path, c)
			w.start = i + 1
		default:
			path = append(path, c)
		}
	}
	lastElement := strings.LastIndexByte(string(path), '/') + 1
	w.dir = string(path[:lastElement])
	w.base = string(path[lastElement:])
	return w
}

// beginCompletion unfolds a paste, completes one of lineup's words or a sequence's name, or
// else asks for a directory's names.
func (p *Panel) beginCompletion(f *field) Request {
	if unfolded := f.unfoldPaste(); unfolded {
		return Nothing
	}
	typed := f.String()[:f.Caret()]
	if f.kind != row.Prompt || typed == "" {
		return ListDir
	}
	call, isCall := p.syntax().Call(row.Row{Text: typed})
	if isCall && strings.HasSuffix(typed, " "+call.Name) && call.Text == "" {
		p.completeSequence(f, call.Name)
		return Nothing
	}
	for _, word := range p.syntax().Words() {
		if rest, found := strings.CutPrefix(word, typed); found {
			f.Insert(rest + " ")
			return Nothing
		}
	}
	return ListDir
}

// completeSequence completes the name of a sequence, of which start is before the caret.
func (p *Panel) completeSequence(f *field, start string) {
	names := slices.DeleteFunc(slices.Clone(p.conversation.Sequences()), func(name string) bool {
		return !strings.HasPrefix(name, start)
	})
	if len(names) == 0 {
		p.Notify(Info, "there is no plan with that name: "+row.RunWord+" NAME reads .lineup/NAME.md")
		return
	}
	f.Insert(strings.TrimPrefix(commonPrefix(names), start))
	if len(names) == 1 {
		f.Insert(" ")
		return
	}
	p.listCandidates(names)
}

func (p *Panel) listCandidates(names []string) {
	p.Notify(Info, strings.Join(names[:min(len(names), maxListed)], "  "))
}

// Completion returns the directory that Tab wants listed. In a command, a relative path
// starts at the shell's directory, and otherwise at the agent's.
func (p *Panel) Completion() string {
	s := p.snapshot()
	switch w := p.wordAtCaret(); {
	case strings.HasPrefix(w.dir, "/"), strings.HasPrefix(w.dir, "~/"):
		return w.dir
	case w.inCommand || s.AgentDir == "":
		return s.ShellDir + "/" + w.dir
	default:
		return s.AgentDir + "/" + w.dir
	}
}

// Complete takes the names in that directory. Those of directories end in a slash.
func (p *Panel) Complete(names []string) {
	defer p.followMention()
	p.changed()
	w := p.wordAtCaret()
	f := p.field()
	names = slices.DeleteFunc(names, func(name string) bool { return !w.matches(name) })
	if len(names) == 0 {
		p.Notify(Info, "no file starts with "+w.dir+w.base)
		return
	}
	common := commonPrefix(names)
	whole := len(names) == 1 && !strings.HasSuffix(common, "/")
	switch {
	case w.inCommand:
		f.Replace(w.start, f.Caret(), escape(common, w.dir == ""))
	case whole && w.mention != 0 && strings.Contains(w.dir+common, " "):
		f.Replace(w.mention, f.Caret(), `"`+w.dir+common+`"`)
	default:
		f.Replace(w.start, f.Caret(), common)
	}
	if whole {
		f.Insert(" ")
	} else if len(names) > 1 {
		p.listCandidates(names)
	}
}

func (w word) matches(name string) bool {
	hidden := strings.HasPrefix(name, ".") && w.base == ""
	printable := glyph.Inert(name) == name
	return strings.HasPrefix(name, w.base) && !hidden && printable
}

func commonPrefix(names []string) string {
	common := names[0]
	for _, name := range names[1:] {
		for !strings.HasPrefix(name, common) {
			_, size := utf8.DecodeLastRuneInString(common)
			common = common[:len(common)-size]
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
		harmless := r >= utf8.RuneSelf || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/._-+,:@", r)
		if !harmless {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
