# Lists the files under the current directory, after a line that says so. In a git work
# tree, those that git ignores are left out. Elsewhere, hidden and vendored ones are.

project_git() {
	git -c core.quotePath=false -c core.fsmonitor=false "$@"
}

in_work_tree() {
	[ "$(project_git rev-parse --is-inside-work-tree)" = true ] && ! project_git check-ignore -q .
}

list() {
	if in_work_tree; then
		project_git ls-files --cached --recurse-submodules | uniq
		project_git ls-files --others --exclude-standard
	else
		find . -maxdepth 8 \
			\( -name '.?*' -o -name '*[[:cntrl:]]*' -o -name node_modules -o -name __pycache__ \) -prune \
			-o ! -type d -print
	fi
}

echo 'lineup: files'
list 2>/dev/null | head -n "$1"
