package screen

import (
	"fmt"
	"strconv"

	"lineup/wrap/vt"
)

// A pen is how a cell looks.
type pen struct {
	fg, bg, underline color
	attrs             attrs
	link              uint16 // a number in Screen.links
}

// A color keeps the form that the child used, in its top byte. Zero is the default.
type color uint32

const (
	basic color = (iota + 1) << 24 // with the SGR number
	indexed
	rgb

	colorValue color = 1<<24 - 1
)

// attrs has bit n set for each SGR n in force from 1 to 9, and the rest below.
type attrs uint16

const (
	bold       attrs = 1 << 1
	dim        attrs = 1 << 2
	underlined attrs = 1 << 4
	overlined  attrs = 1 << 10

	underlineShift       = 11 // the style of SGR 4:n
	underlineStyle attrs = 7 << underlineShift
)

// apply takes the parameters of an SGR.
func (p *pen) apply(params []vt.Param) {
	if len(params) == 0 {
		*p = pen{link: p.link}
	}
	for len(params) > 0 {
		n := params[0].Value
		used := 1 // parameters that colons join count as one
		for used < len(params) && params[used].Sub {
			used++
		}
		switch {
		case n == 38:
			p.fg, used = readColor(params, used)
		case n == 48:
			p.bg, used = readColor(params, used)
		case n == 58:
			p.underline, used = readColor(params, used)
		case n == 4 && used > 1:
			p.attrs &^= underlined | underlineStyle
			p.attrs |= attrs(params[1].Value&7) << underlineShift
		default:
			p.set(n)
		}
		params = params[used:]
	}
}

// set takes an SGR number that has no parameters of its own.
func (p *pen) set(n int) {
	switch {
	case n == 0:
		*p = pen{link: p.link}
	case n <= 9:
		p.attrs |= 1 << n
	case n == 22:
		p.attrs &^= bold | dim
	case n == 24:
		p.attrs &^= underlined | underlineStyle
	case n >= 23 && n <= 29: // each undoes the number that is 20 lower
		p.attrs &^= 1 << (n - 20)
	case n >= 30 && n <= 37, n >= 90 && n <= 97:
		p.fg = basic | color(n)
	case n >= 40 && n <= 47, n >= 100 && n <= 107:
		p.bg = basic | color(n)
	case n == 39:
		p.fg = 0
	case n == 49:
		p.bg = 0
	case n == 53:
		p.attrs |= overlined
	case n == 55:
		p.attrs &^= overlined
	case n == 59:
		p.underline = 0
	}
}

// readColor reads SGR 38, 48 or 58. joined is how many parameters colons join
// to it, itself included; used is how many it takes in all.
func readColor(params []vt.Param, joined int) (c color, used int) {
	if joined > 1 {
		params = params[:joined]
	}
	at := func(i int) color { return color(params[i].Value & 0xff) }
	switch {
	case len(params) >= 3 && params[1].Value == 5:
		return indexed | at(2), max(joined, 3)
	case len(params) >= 5 && params[1].Value == 2:
		end := max(joined, 5) // the colon form may name a colour space first
		return rgb | at(end-3)<<16 | at(end-2)<<8 | at(end-1), end
	}
	return 0, len(params)
}

// appendSGR writes its own sequence, as ansi.Style would allocate for each change of pen
// in a hidden child's flood.
func (p pen) appendSGR(out []byte) []byte {
	out = append(out, "\x1b[0"...)
	for n := byte(1); n <= 9; n++ {
		if p.attrs&(1<<n) != 0 {
			out = append(out, ';', '0'+n)
		}
	}
	if style := p.attrs >> underlineShift; style != 0 {
		out = append(out, ';', '4', ':', '0'+byte(style))
	}
	if p.attrs&overlined != 0 {
		out = append(out, ";53"...)
	}
	out = p.fg.appendParams(out, 38)
	out = p.bg.appendParams(out, 48)
	out = p.underline.appendParams(out, 58)
	return append(out, 'm')
}

func (c color) appendParams(out []byte, introducer int) []byte {
	v := c & colorValue
	switch form := c &^ colorValue; form {
	case basic:
		return strconv.AppendInt(append(out, ';'), int64(v), 10)
	case indexed:
		return fmt.Appendf(out, ";%d;5;%d", introducer, v)
	case rgb:
		return fmt.Appendf(out, ";%d;2;%d;%d;%d", introducer, v>>16, v>>8&0xff, v&0xff)
	default:
		return out
	}
}
