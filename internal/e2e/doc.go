// Package e2e tests the built binary as a user meets it: in tmux, which judges
// the screen, with real shells and with real agents talking to a mock model.
//
// Real agents are run only from scripts/test's own install, with an empty
// environment, a scratch HOME and a made-up key, in a network namespace that has
// nothing but loopback.
package e2e
