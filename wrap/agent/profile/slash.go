package profile

import (
	"strings"

	"lineup/internal/lib/glyph"
)

// A SlashMenu says how an agent draws the list of commands that opens on a slash.
type SlashMenu struct {
	// In is AboveEditor or BelowEditor.
	In Area
	// Selected matches the selected row. Its first group is the command's name.
	Selected Pattern
	// ByColour is set if Selected matches every row, and only the background tells them apart.
	ByColour bool
}

const (
	// menuRows is as far from the editor as a menu reaches.
	menuRows = 24
	// Some menus cut or wrap a name that is longer than longName, with no mark.
	longName = 28
)

// A MenuEntry is a command as a menu shows it.
type MenuEntry struct {
	// Command starts with its slash. It is empty if no menu is showing.
	Command string
	// MayBeCut is set if that may be only a part of its name.
	MayBeCut bool
}

// ReadMenu returns the selected entry of the menu of slash commands.
func (p Profile) ReadMenu(v View) MenuEntry {
	menu := p.SlashMenu
	if menu.Selected == nil || !v.Editor.Showing {
		return MenuEntry{}
	}
	for _, y := range menu.rows(v) {
		row := v.Screen.Text(y)
		match := menu.Selected.FindStringSubmatch(row)
		if match == nil {
			continue
		}
		name := match[1]
		before, _, _ := strings.Cut(row, name)
		if !menu.ByColour || standsOut(v, y, glyph.Width(before)) {
			return MenuEntry{
				Command:  "/" + strings.TrimPrefix(name, "/"),
				MayBeCut: strings.Contains(name, "…") || len(name) > longName,
			}
		}
	}
	return MenuEntry{}
}

// rows returns the rows that may be the menu's, which are the nearest to the editor's edge
// that have no blank one among them.
func (m SlashMenu) rows(v View) []int {
	y := v.Editor.End + 1
	step := 1
	if m.In == AboveEditor {
		y = v.Editor.Top - 2
		step = -1
	}
	var rows []int
	for range menuRows {
		if v.Screen.Text(y) != "" {
			rows = append(rows, y)
		} else if len(rows) > 0 {
			break
		}
		y += step
	}
	return rows
}

// standsOut reports whether a cell has a background that is neither the screen's nor the editor's.
func standsOut(v View, y, x int) bool {
	background := v.Screen.Background(y, x)
	return background != 0 && background != v.Screen.Background(v.Editor.Top, x)
}
