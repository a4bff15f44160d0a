# Asks lineup to start an agent.

# Stands in for an agent's name, and waits for as long as lineup says.
function __lineup_agent
    if isatty stdin; and isatty stdout; and not status is-command-substitution; and command -q -- $argv[1]
        for __lineup_part in (__lineup_call $argv | command base64 | command fold -w 1000)
            __lineup_mark "part;$__lineup_part"
        end
        __lineup_mark launch
        set -l answer wait
        while test "$answer" = wait
            set answer (__lineup_await)
        end
        test -n "$answer"; and return $answer
    end
    command $argv
end

# Prints what lineup needs to start an agent, and to tell whether that is all of the
# command line.
function __lineup_call
    set -l callers (status stack-trace | string replace -rf "^in function '([^']*)'.*" '$1')[3..]
    set -l body (functions -- $callers[1] 2>/dev/null | string collect)
    builtin printf '%s\0' "$__lineup_line" '' '' "$callers" "$body" "$(builtin pwd -P 2>/dev/null)" \
        (count $argv) (command -s -- $argv[1]) $argv[2..]
    # Before macOS 12.3, env has no -0.
    command env -0 2>/dev/null; or command perl -e 'print "$_=$ENV{$_}\0" for keys %ENV' 2>/dev/null
end

# Prints lineup's answer, and hands back whatever the user had typed ahead of it.
function __lineup_await
    set -l lines (__lineup_read '*'\x1e'*')
    __lineup_mark "answered;"(builtin printf '%s\n' $lines | command base64 | string join '')
    string replace -r '.*\x1e' '' -- $lines[-1]
end
