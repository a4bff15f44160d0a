package prompt

import (
	"slices"
	"strings"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/prompt/fileindex"
	"lineup/queue/row"
)

const (
	// maxMatches is how many matches the user can move through, and pickerRows how many show.
	maxMatches = 50
	pickerRows = 6
	// maxQuery is how far before the caret an @ is looked for.
	maxQuery = 256
)

// A picker lists the files that match the @word before the caret.
type picker struct {
	files   *fileindex.Index // nil until they have been listed
	state   pickerState
	mention mention
	matches []fileindex.Match
	chosen  int
	// loading is set while the files are being listed.
	loading bool
}

type pickerState uint8

const (
	noMention pickerState = iota
	listing
	// choosing is listing, after the user has moved the selection. Enter then takes it too.
	choosing
	// dismissed stays out of the way for the rest of this word.
	dismissed
)

// A mention is an @word. start is the offset after its @.
type mention struct {
	start int
	query string
}

// mentionAtCaret returns the @word that is being typed in a prompt, unless it leads out
// of the project.
func (p *Panel) mentionAtCaret() (mention, bool) {
	if focus := p.focus(); focus != onInput && focus != onEdit {
		return mention{}, false
	}
	f := p.field()
	recent := f.BeforeCaret(maxQuery)
	word := recent[strings.LastIndexAny(recent, " \t\n")+1:]
	query, found := strings.CutPrefix(word, "@")
	if !found || strings.IndexAny(query, `/~"`) == 0 || strings.HasPrefix(query, "..") {
		return mention{}, false
	}
	_, inCommand := p.syntax().CommandOffset(row.Row{Kind: f.kind, Text: f.String()})
	return mention{start: f.Caret() - len(query), query: query}, !inCommand
}

// followMention brings the picker up to date with the text.
func (p *Panel) followMention() {
	k := &p.picker
	now, found := p.mentionAtCaret()
	sameWord := k.state != noMention && now.start == k.mention.start
	switch {
	case !found:
		*k = picker{files: k.files, loading: k.loading}
	case sameWord && (k.state == dismissed || now.query == k.mention.query):
	default:
		k.state = listing
		k.mention = now
		k.search()
	}
}

func (k *picker) search() {
	k.chosen = 0
	k.matches = nil
	if k.files != nil {
		k.matches = k.files.Search(strings.TrimPrefix(k.mention.query, "./"), maxMatches)
	}
}

// WantsFiles reports whether an @word is being typed. SetFiles gives the panel its matches.
func (p *Panel) WantsFiles() bool {
	typing := p.focus() == onInput || p.focus() == onEdit
	return typing && (p.picker.state == listing || p.picker.state == choosing)
}

// SetFiles takes the files in the agent's directory, or nil if they are not known.
func (p *Panel) SetFiles(files *fileindex.Index) {
	k := &p.picker
	if files == k.files {
		return
	}
	k.files = files
	if k.state == listing { // a list that the user is moving through stays as it is
		k.search()
		p.changed()
	}
}

// SetLoadingFiles says whether the files are being listed just now.
func (p *Panel) SetLoadingFiles(loading bool) {
	if loading != p.picker.loading {
		p.picker.loading = loading
		p.changed()
	}
}

// pickerShows reports whether there are matches on screen, for the picker's keys to act on.
func (p *Panel) pickerShows() bool {
	return p.WantsFiles() && p.HasKeyboard() && len(p.picker.matches) > 0
}

// awaitsFirstFiles reports whether an @word has no matches only because there is no list yet.
func (p *Panel) awaitsFirstFiles() bool {
	return p.WantsFiles() && p.HasKeyboard() && p.picker.loading && p.picker.files == nil
}

// pickerTakesRoom reports whether the picker has anything to draw.
func (p *Panel) pickerTakesRoom() bool { return p.pickerShows() || p.awaitsFirstFiles() }

// pickerKey reports whether the key was one of the picker's.
func (p *Panel) pickerKey(key keys.Key) (used bool) {
	k := &p.picker
	switch action := p.keymap.Action(keymap.InInput, key.Chord); {
	case key.Chord == "tab", key.Chord == "enter" && k.state == choosing:
		p.takeMatch(k.matches[k.chosen].Path)
	case key.Chord == "up", action == keymap.Previous:
		k.move(-1)
	case key.Chord == "down", action == keymap.Next:
		k.move(1)
	case key.Chord == "esc":
		k.state = dismissed
	default:
		return false
	}
	return true
}

func (k *picker) move(step int) {
	k.state = choosing
	k.chosen = (k.chosen + step + len(k.matches)) % len(k.matches)
}

// takeMatch puts a path in place of the query. After a directory, the picker goes on inside it.
func (p *Panel) takeMatch(path string) {
	switch {
	case strings.Contains(path, " "):
		path = `"` + path + `" `
	case !strings.HasSuffix(path, "/"):
		path += " "
	}
	f := p.field()
	f.Replace(p.picker.mention.start, f.Caret(), path)
}

// pickerLines draws as many matches as fit, around the chosen one.
func (p *Panel) pickerLines(room int) []line {
	if p.awaitsFirstFiles() && room > 0 {
		return []line{{ours("   listing the files…", faint)}}
	}
	k := &p.picker
	shown := min(room, pickerRows, len(k.matches))
	first := max(0, k.chosen-shown+1)
	width := p.cols - 1
	var lines []line
	for i := first; i < first+shown; i++ {
		l := slices.Concat(line{ours("   ", plain)}, matchLine(k.matches[i], width-inputIndent)).cut(width)
		if i == k.chosen {
			l[0].text = " › "
			l = l.fill(p.cols, selected)
		}
		lines = append(lines, l)
	}
	return lines
}

// matchLine draws a path with its matched letters picked out. If it is too long, its start
// is left out, since the file's name says more.
func matchLine(m fileindex.Match, width int) line {
	var l line
	for offset, r := range m.Path {
		look := plain
		if slices.Contains(m.Offsets, offset) {
			look = blue
		}
		l = append(l, theirs(string(r), look))
	}
	if l.width() > width {
		for excess := l.width() - width + 1; excess > 0; l = l[1:] {
			excess -= l[:1].width()
		}
		l = slices.Concat(line{ours("…", faint)}, l)
	}
	return l.joined()
}

// joined makes one span of each run of the same style.
func (l line) joined() line {
	var runs line
	for _, s := range l {
		last := len(runs) - 1
		if last >= 0 && runs[last].style == s.style && runs[last].own == s.own {
			runs[last].text += s.text
		} else {
			runs = append(runs, s)
		}
	}
	return runs
}
