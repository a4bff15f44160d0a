// Package home finds the user's home directory.
package home

import (
	"os"
	"os/user"
	"path/filepath"
)

// Dir returns HOME or, if that is not an absolute path, the account's home. It
// returns "" if there is neither.
func Dir() string {
	dir := os.Getenv("HOME")
	if filepath.IsAbs(dir) {
		return dir
	}
	account, err := user.Current()
	if err != nil || !filepath.IsAbs(account.HomeDir) {
		return ""
	}
	return account.HomeDir
}
