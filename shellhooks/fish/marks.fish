# Prints the marks that marks.go describes.

set -gu __lineup_nonce @NONCE@

function __lineup_mark
    builtin printf '\e]7373;%s;%s\a' $__lineup_nonce $argv[1] >/dev/tty
end

# Prints the mark $argv[1], with the other arguments percent-encoded.
function __lineup_mark_text
    __lineup_mark (string join ';' -- $argv[1] (string escape --style=url -- $argv[2..]))
end
