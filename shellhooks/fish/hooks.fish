# lineup's hooks for fish 3.4 and later.

@MARKS@

set -gu __lineup_state new # then idle, or running (a command of lineup's)
set -gu __lineup_token '' # of the last command that was received
set -gu __lineup_status '' # its status, once it is known

@COMMAND@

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

# The binding behind the trigger key: reads a command, and runs it.
function __lineup_load
    __lineup_mark ack
    set -l payload (__lineup_read '*=*')
    set -l token (string replace -r '.*=' '' -- $payload[-1])
    test -n "$token"; or return 0 # lineup has changed its mind
    set __lineup_token $token
    set __lineup_status ''
    set -g __lineup_draft (commandline -C) (commandline | string collect)

    set -l text (__lineup_field text $payload | string split0)
    set -l loaded loaded
    __lineup_is_private "$text"; and set loaded 'loaded;private'
    commandline -r -- "$text"
    if not commandline --is-valid
        __lineup_refuse $loaded invalid
    else if not __lineup_prepare $payload
        __lineup_refuse $loaded nodir
    else
        set __lineup_state running
        __lineup_mark $loaded
        commandline -f execute
    end
end

# Prints the marks that say why nothing will run, and stays at this prompt.
function __lineup_refuse -a loaded reason
    __lineup_mark $loaded
    __lineup_mark $reason
    __lineup_mark_dir left
    __lineup_clean_up
    __lineup_restore_draft
    __lineup_mark "ready;$__lineup_token;;key"
end

function __lineup_restore_draft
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
    test $__lineup_state = running; or return 0
    set __lineup_state idle
    set __lineup_status $last
    __lineup_mark_dir left
    set -l stopped (jobs 2>/dev/null | string replace -rf '^\d+\s+(\d+)\s.*stopped.*' '$1')
    __lineup_mark "end;$__lineup_token;$stopped;line"
    set -l unread
    string match -qr '[^\x1e]' -- (__lineup_read '*'\x1e); and set unread unread
    __lineup_clean_up
    __lineup_mark "drained;$unread"
end

function __lineup_prompt --on-event fish_prompt
    test $__lineup_state = new; and __lineup_greet
    __lineup_bind
    # The line is cleared after this event, so a key has to put the draft back.
    test -n "$__lineup_draft[2]"; and __lineup_mark recover
    __lineup_mark_dir dir
    __lineup_mark "ready;$__lineup_token;$__lineup_status;key"
end

function __lineup_greet
    set __lineup_state idle
    set -e LINEUP_STARTUP
    __lineup_adopt @NAMES@
    __lineup_mark 'hello;fish'
    @REPORT@; and __lineup_agent env
end

function __lineup_bind
    set -l keys ctrl-alt-shift-f12 ctrl-f12
    string match -q '3.*' $version; and set keys \e\[24\;8~ \e\[24\;5~
    for mode in default insert
        bind -M $mode $keys[1] __lineup_load
        bind -M $mode $keys[2] __lineup_restore_draft
    end
end

# Prints a mark with the physical directory, or with none if it has been renamed or removed.
function __lineup_mark_dir -a mark
    set -l lines
    __lineup_is_here $PWD; and set lines (builtin pwd -P)
    set -l dir (string escape --style=url -- $lines | string join %0A)
    __lineup_mark "$mark;$dir"
end

@AGENTS@

@CALL@
