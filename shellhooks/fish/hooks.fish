# lineup's hooks for fish 3.4 and later. The marks are described in marks.go.

set -gu __lineup_nonce @NONCE@
set -gu __lineup_token ''
set -gu __lineup_status ''

function __lineup_mark
    builtin printf '\e]7373;%s;%s\a' $__lineup_nonce $argv[1] >/dev/tty
end

# Prints lines from the terminal, up to the first that matches a pattern. fish's
# own read would start a line editor.
function __lineup_read
    command sh -c 'tries=0
        while [ $tries -lt 99 ]; do
            IFS= read -r line || tries=$((tries + 1))
            printf "%s\n" "$line"
            case $line in $0) break ;; esac
        done' $argv[1] </dev/tty
end

# The binding behind the trigger key: reads a token and a command, and runs it.
function __lineup_load
    __lineup_mark ack
    set -l lines (__lineup_read '*=*')
    set __lineup_token (string replace -r '.*=' '' -- $lines[-1])
    test -n "$__lineup_token"; or return 0
    set -g __lineup_draft (commandline -C) (commandline | string collect)
    set __lineup_status ''
    commandline -r -- (builtin printf %b (string replace -rf '^[^+]*\+' '' -- $lines | string join '') | string collect)
    __lineup_mark loaded
    if commandline --is-valid
        set -g __lineup_running
        commandline -f execute
    else
        __lineup_mark invalid
        __lineup_restore
        __lineup_mark "ready;$__lineup_token;;key"
    end
end

function __lineup_restore
    set -q __lineup_draft; or return 0
    commandline -r -- "$__lineup_draft[2]"
    commandline -C $__lineup_draft[1]
    set -e __lineup_draft
end

function __lineup_preexec --on-event fish_preexec
    set -g __lineup_line $argv[1]
    __lineup_mark start
end

# Reports the command's end, and discards the keys that it left unread.
function __lineup_postexec --on-event fish_postexec
    set -l last $status
    set -q __lineup_running; or return 0
    set -e __lineup_running
    set __lineup_status $last
    set -l stopped (jobs 2>/dev/null | string replace -rf '^\d+\s+(\d+)\s.*stopped.*' '$1')
    __lineup_mark "end;$__lineup_token;$stopped;line"
    string match -qr '[^\x1e]' -- (__lineup_read '*'\x1e); and set -l unread unread
    __lineup_mark "drained;$unread"
end

function __lineup_prompt --on-event fish_prompt
    if not set -q __lineup_greeted
        set -g __lineup_greeted
        __lineup_adopt @NAMES@
        __lineup_mark "hello;fish"
        @REPORT@; and __lineup_agent env
    end
    set -l keys ctrl-alt-shift-f12 ctrl-f12
    string match -q '3.*' $version; and set keys \e\[24\;8~ \e\[24\;5~
    for mode in default insert
        bind -M $mode $keys[1] __lineup_load
        bind -M $mode $keys[2] __lineup_restore
    end
    # The line is cleared after this event, so a key has to put the draft back.
    test -n "$__lineup_draft[2]"; and __lineup_mark recover
    __lineup_mark "dir;"(string replace -ra '[[:cntrl:]]' '' -- $PWD | string join '')
    __lineup_mark "ready;$__lineup_token;$__lineup_status;key"
end

@AGENTS@

# Asks lineup to start an agent, and waits for as long as lineup says.
function __lineup_agent
    if isatty stdin; and isatty stdout; and not status is-command-substitution; and set -l path (command -s -- $argv[1])
        set -l callers (status stack-trace | string replace -rf "^in function '([^']*)'.*" '$1')[2..]
        set -l body (functions -- $callers[1] 2>/dev/null | string collect)
        for part in (begin
                builtin printf '%s\0' "$__lineup_line" '' '' "$callers" "$body" $PWD (count $argv) $path $argv[2..]
                command env -0
            end | command base64 | command fold -w 1000)
            __lineup_mark "part;$part"
        end
        __lineup_mark launch
        set -l answer wait
        while test "$answer" = wait
            set -l lines (__lineup_read '*'\x1e'*')
            set answer (string replace -r '.*\x1e' '' -- $lines[-1])
            __lineup_mark "answered;"(builtin printf '%s\n' $lines | command base64 | string join '')
        end
        test -n "$answer"; and return $answer
    end
    command $argv
end
