package home

import (
	"os/user"
	"testing"
)

func TestARelativeHomeGivesWayToTheAccounts(t *testing.T) {
	var accounts string
	account, err := user.Current()
	if err == nil {
		accounts = account.HomeDir
	}
	for variable, want := range map[string]string{"/home/me": "/home/me", "": accounts, ".": accounts} {
		t.Setenv("HOME", variable)
		if got := Dir(); got != want {
			t.Errorf("with HOME=%q, got %q, want %q", variable, got, want)
		}
	}
}
