package control

import (
	"os"
	"path/filepath"
	"strings"

	"lineup/internal/lib/home"
)

// sameProject reports whether two physical directories are one, or one is inside the
// other, or both are in one git work tree. A path on another machine is not absolute,
// and belongs to no project here.
func sameProject(a, b string) bool {
	if !filepath.IsAbs(a) || !filepath.IsAbs(b) {
		return false
	}
	return a == b || projectHolds(a, b) || projectHolds(b, a) || sameWorkTree(a, b)
}

func projectHolds(outer, inner string) bool {
	return holds(outer, inner) && canBeProject(outer)
}

func sameWorkTree(a, b string) bool {
	root := workTreeOf(a)
	return root != "" && root == workTreeOf(b)
}

// workTreeOf returns the root of the git work tree that dir is in, if any.
func workTreeOf(dir string) string {
	for ; canBeProject(dir); dir = filepath.Dir(dir) {
		_, err := os.Lstat(filepath.Join(dir, ".git"))
		if err == nil {
			return dir
		}
	}
	return ""
}

// canBeProject rules out the directories that hold every project: the root, the home
// directory and those between them. A home may be a work tree, for its dotfiles.
func canBeProject(dir string) bool {
	physicalHome, _ := filepath.EvalSymlinks(home.Dir()) // a missing home holds nothing
	return dir != "/" && !holds(dir, physicalHome)
}

// holds reports whether inner is outer or is below it.
func holds(outer, inner string) bool {
	return strings.HasPrefix(inner+"/", outer+"/")
}
