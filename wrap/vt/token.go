package vt

import "bytes"

// Kind says what a Token is.
type Kind uint8

// The kinds of token.
const (
	Text     Kind = iota // printable bytes, never ending inside a UTF-8 character
	Control              // one C0 byte, in Final
	Escape               // ESC, Intermediate, Final
	CSI                  // ESC [, Private, parameters, Intermediate, Final
	OSC                  // a whole operating system command, with its text in Data
	String               // a whole DCS, APC, PM or SOS; Final is its introducer
	Fragment             // a piece of an OSC or String too long to hold
)

// A Token is one run of text or one sequence. Its slices are valid until the
// scanner's next call.
type Token struct {
	Kind         Kind
	Private      byte // a CSI's leading < = > or ?
	Intermediate byte
	Final        byte
	Raw          []byte // bytes that mean the same to a terminal
	Data         []byte
	Params       []Param
}

// A Param is one number of a CSI. An omitted one is zero.
type Param struct {
	Value int
	Sub   bool // it follows a colon
}

// Param returns parameter i, or fallback if that is missing or zero.
func (t *Token) Param(i, fallback int) int {
	if i < len(t.Params) && t.Params[i].Value != 0 {
		return t.Params[i].Value
	}
	return fallback
}

// A Function identifies a CSI apart from its parameters.
type Function uint32

// Function returns what a CSI asks for.
func (t *Token) Function() Function {
	return Function(t.Private)<<16 | Function(t.Intermediate)<<8 | Function(t.Final)
}

// Command splits an OSC into its number and the rest.
func (t *Token) Command() (number string, rest []byte) {
	before, after, _ := bytes.Cut(t.Data, []byte{';'})
	return string(before), after
}

// The functions that lineup reads, under their ECMA-48, DEC or xterm names.
const (
	ICH      Function = '@'
	CUU      Function = 'A'
	CUD      Function = 'B'
	CUF      Function = 'C'
	CUB      Function = 'D'
	CNL      Function = 'E'
	CPL      Function = 'F'
	CHA      Function = 'G'
	CUP      Function = 'H'
	CHT      Function = 'I'
	ED       Function = 'J'
	EL       Function = 'K'
	IL       Function = 'L'
	DL       Function = 'M'
	DCH      Function = 'P'
	SU       Function = 'S'
	SD       Function = 'T'
	ECH      Function = 'X'
	CBT      Function = 'Z'
	HPA      Function = '`'
	HPR      Function = 'a'
	REP      Function = 'b'
	DA1      Function = 'c'
	CPR      Function = 'R'
	VPA      Function = 'd'
	VPR      Function = 'e'
	HVP      Function = 'f'
	TBC      Function = 'g'
	SM       Function = 'h'
	RM       Function = 'l'
	SGR      Function = 'm'
	DSR      Function = 'n'
	DECSTBM  Function = 'r'
	SCOSC    Function = 's'
	XTWINOPS Function = 't'
	SCORC    Function = 'u'

	DECSED     Function = '?'<<16 | 'J'
	DECSEL     Function = '?'<<16 | 'K'
	DECSET     Function = '?'<<16 | 'h'
	DECRST     Function = '?'<<16 | 'l'
	DECDSR     Function = '?'<<16 | 'n'
	DECRQM     Function = '?'<<16 | '$'<<8 | 'p'
	DECSTR     Function = '!'<<8 | 'p'
	DECSCUSR   Function = ' '<<8 | 'q'
	DA1Reply   Function = '?'<<16 | 'c'
	DA2        Function = '>'<<16 | 'c'
	XTMODKEYS  Function = '>'<<16 | 'm'
	XTMODOFF   Function = '>'<<16 | 'n'
	XTQMODKEYS Function = '?'<<16 | 'm'
	XTVERSION  Function = '>'<<16 | 'q'
	KittyPush  Function = '>'<<16 | 'u'
	KittyPop   Function = '<'<<16 | 'u'
	KittySet   Function = '='<<16 | 'u'
	KittyQuery Function = '?'<<16 | 'u'
)
