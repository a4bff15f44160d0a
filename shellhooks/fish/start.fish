# Sourced by fish's init command, after the user's own files.
command rm -rf -- (status dirname)
@HOOKS@
