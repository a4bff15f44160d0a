package shell

import (
	"slices"
	"strings"

	"lineup/internal/lib/lazyregexp"
)

// This file reads the wording of a prompt: the unfinished line before the cursor.

const (
	// yesOrNo matches [y/N] and (yes/no/[fingerprint]), and letters matches [a,b,?]. Neither
	// matches progress, such as [3/10] or (linux/amd64).
	yesOrNo = `[\[(] *(y|yes|n|no) *[/,|].*[\])]`
	letters = `[\[(][a-z]([/,|][a-z?])+[\])]`
	anyKey  = `\bpress (any key|enter|return).*`
	// withDefault matches the end of "Continue? [Y]" and "name: (app)".
	withDefault = `\? *[\[(].*[\])]|: \([^\d()][^()]*\)`
	// arrow matches "> " and "sqlite> ", but not "==>" or "</html>".
	arrow = `^([^<]*[^<>=\-])?>+|[›❯»]`
)

var (
	questionEnd = lazyregexp.New(`(?i)([?？:：]|` + yesOrNo + `|` + letters + `|` + anyKey + `|` + withDefault + `|` + arrow + `)\s*$`)
	choice      = lazyregexp.New(`(?i)[?？]\s*$|` + yesOrNo + `|` + letters + `|` + anyKey)
	replPrompt  = lazyregexp.New(`(>|^\.\.\.)\s*$`)
	shellPrompt = lazyregexp.New(`(^|[^#])[#$]\s*$`)
	colonEnd    = lazyregexp.New(`[:：]\s*$`)
	secretWord  = lazyregexp.New(`(?i)pass(word|phrase|code)|\b(pin|token|secret|otp)\b|verification code`)
	refusal     = lazyregexp.New(`(?i)sorry|try again|incorrect|denied|authentication fail|(bad|wrong|invalid) pass`)
	quoted      = lazyregexp.New(`(^|\s)['"‘“][^'"’”]*['"’”]`)
)

func endsAsQuestion(prompt string) bool { return questionEnd.MatchString(prompt) }

func offersChoice(prompt string) bool { return choice.MatchString(prompt) }

// namesSecret reports whether a prompt is a question about a secret. A file's name does not
// count, as in "remove 'password.txt'?".
func namesSecret(prompt string) bool {
	return endsAsQuestion(prompt) && secretWord.MatchString(quoted.Compiled().ReplaceAllString(prompt, ""))
}

// endsInRefusal reports whether the last password that a command asked for was refused.
func endsInRefusal(output string) bool {
	for _, line := range slices.Backward(strings.Split(output, "\n")) {
		switch {
		case refusal.MatchString(line):
			return true
		case namesSecret(line):
			return false
		}
	}
	return false
}

// kindByWording guesses how a question is read, where nothing else can tell.
func kindByWording(prompt string) QuestionKind {
	wantsText := colonEnd.MatchString(prompt) && !offersChoice(prompt)
	switch {
	case wantsText && namesSecret(prompt):
		return Secret
	case wantsText, namesSecret(prompt): // it may be "Password:" in another language
		return MaybeSecret
	}
	return Line
}
