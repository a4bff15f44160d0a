package shellhooks

import (
	"slices"
	"strings"

	"lineup/internal/lib/lazyregexp"

	"mvdan.cc/sh/v3/syntax"
)

// This file decides whether a command's cd failed. The shell reports each cd and
// pushd that the command calls, and the command's text says which failures it allows for.

var mentionsCD = lazyregexp.New(`\b(cd|pushd)\b`)

// onlyCD reports whether the command is one cd and nothing else, so that its status tells all.
func (c Command) onlyCD() bool {
	name := onlyCommand(c.Text)
	return name == "cd" || name == "pushd"
}

// needsWatching reports whether the shell has to wrap cd and pushd for this command.
func (c Command) needsWatching() bool { return mentionsCD.MatchString(c.Text) && !c.onlyCD() }

// A cdCall is a cd or pushd that the shell has run.
type cdCall struct {
	failed bool
	target string // its last argument
}

// A cdSite is a cd or pushd in a command's text.
type cdSite struct {
	target  string // its last argument, or empty unless that is a plain word
	guarded bool   // something tests its status, as in `cd x || true` or `if cd x`
	leading bool   // it is the first thing in the command
}

// failedCD reports whether the shell may be somewhere other than the command meant.
func (f *flight) failedCD(status int) bool {
	if !f.needsWatching() {
		return f.onlyCD() && status > 0
	}
	sites := cdSites(f.Text)
	failedInPlace := status > 0 && f.endDir == f.startDir
	if len(f.cds) == 0 {
		// The shell cannot report `builtin cd`, so go by the effect.
		return failedInPlace && len(sites) > 0 && sites[0].leading
	}
	lastFailed := f.cds[len(f.cds)-1].failed
	if lastFailed && failedInPlace { // a guard that fails too, as in `cd x || false`, allows nothing
		return true
	}
	return slices.ContainsFunc(f.cds, func(call cdCall) bool {
		return call.failed && !allowedFor(call, sites)
	})
}

// allowedFor reports whether every site that could have made the call is guarded.
func allowedFor(call cdCall, sites []cdSite) bool {
	allowed := false
	for _, site := range sites {
		if site.target != "" && site.target != call.target {
			continue
		}
		if !site.guarded {
			return false
		}
		allowed = true
	}
	return allowed
}

// cdSites finds the cd and pushd commands that would run in the shell itself. It
// finds none in text that is not POSIX or bash syntax, so no failure is allowed for there.
func cdSites(text string) []cdSite {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil || len(file.Stmts) == 0 {
		return nil
	}
	var sites []cdSite
	guards := guardedStatements(file)
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst, *syntax.FuncDecl:
			return false
		case *syntax.BinaryCmd:
			return node.Op == syntax.AndStmt || node.Op == syntax.OrStmt // not a pipeline
		case *syntax.CallExpr:
			if isCD(node) {
				sites = append(sites, cdSite{
					target:  plainWord(node.Args[len(node.Args)-1]),
					guarded: within(node, guards),
					leading: node.Pos() == file.Stmts[0].Pos(),
				})
			}
		}
		return true
	})
	return sites
}

// guardedStatements returns the statements whose failure the command tests for.
func guardedStatements(file *syntax.File) []*syntax.Stmt {
	var guarded []*syntax.Stmt
	for i, next := range file.Stmts[1:] {
		call, ok := next.Cmd.(*syntax.CallExpr)
		if ok && commandName(call) == "or" { // fish's `cd x; or true`
			guarded = append(guarded, file.Stmts[i])
		}
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			if node.Op == syntax.OrStmt {
				guarded = append(guarded, node.X)
			}
		case *syntax.IfClause:
			guarded = append(guarded, node.Cond...)
		case *syntax.WhileClause:
			guarded = append(guarded, node.Cond...)
		}
		return true
	})
	return guarded
}

func within(node syntax.Node, statements []*syntax.Stmt) bool {
	return slices.ContainsFunc(statements, func(s *syntax.Stmt) bool {
		return !s.Pos().After(node.Pos()) && !node.End().After(s.End())
	})
}

func isCD(call *syntax.CallExpr) bool {
	name := commandName(call)
	return name == "cd" || name == "pushd"
}

// commandName returns what a simple command calls, looking past `builtin` and `command`.
func commandName(call *syntax.CallExpr) string {
	for _, word := range call.Args {
		name := strings.TrimPrefix(word.Lit(), `\`)
		if name != "builtin" && name != "command" {
			return name
		}
	}
	return ""
}

// plainWord returns a word that the shell passes on as it stands, or "".
func plainWord(word *syntax.Word) string {
	text := word.Lit()
	if strings.ContainsAny(text, `~*?[{\`) {
		return ""
	}
	return text
}
