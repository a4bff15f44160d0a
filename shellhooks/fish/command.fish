# Sets the shell up for a command, and cleans up afterwards.

set -gu __lineup_undo # commands that put back what was changed for this command

# Prints a field of the payload, and a NUL. The payload's lines follow the field's name.
function __lineup_field -a name
    builtin printf '%b\0' (string replace -rf "^[^+]*\+$name:" '' -- $argv[2..] | string join '')
end

# Takes the payload's lines, and gets ready to run the command. Fails if its
# directory cannot be entered.
function __lineup_prepare
    string match -q -- '*+return:' $argv; and __lineup_plan_return
    set -l dir (__lineup_field dir $argv | string split0)
    if test -n "$dir"
        __lineup_enter $dir; or return 1
    end
    if string match -q -- '*+watch:' $argv
        __lineup_wrap cd
        __lineup_wrap pushd
    end
    set -l kept (__lineup_field kept $argv | string split0 | string split -n ' ')
    for name in (__lineup_field pagers $argv | string split0 | string split -n ' ')
        contains $name $kept; or __lineup_on_finish __lineup_restore_pager (__lineup_describe $name | string split0)
        set -gx $name cat
    end
    return 0
end

# Has a command run when this one has finished. The last to be added runs first.
function __lineup_on_finish
    set -p __lineup_undo (string escape -- $argv | string join ' ')
end

function __lineup_clean_up
    for step in $__lineup_undo
        eval $step
    end
    set __lineup_undo
end

# History

# Succeeds if the user's settings keep the command out of the history.
function __lineup_is_private -a text
    test -n "$fish_private_mode"; and return 0
    if not string match -q '3.*' $version; and functions -q fish_should_add_to_history
        not fish_should_add_to_history $text
    else
        string match -q -- ' *' $text
    end
end

# Variables

# Prints a global variable as the arguments of the `set` that would bring it back,
# each followed by a NUL.
function __lineup_describe -a __lineup_name
    if not set -qg $__lineup_name
        builtin printf '%s\0' -eg $__lineup_name
    else if set -qgx $__lineup_name
        builtin printf '%s\0' -gx $__lineup_name $$__lineup_name
    else
        builtin printf '%s\0' -gu $__lineup_name $$__lineup_name
    end
end

# Takes what __lineup_describe printed. A value that the command set stays.
function __lineup_restore_pager -a flags name
    test "$$name" = cat; and set $argv
end

# Directories

function __lineup_is_here -a dir
    if string match -qr '^3\.[45]\.' $version # test has no -ef yet
        test -d $dir; and test "$(builtin pwd -P)" = "$(builtin realpath -- $dir)"
    else
        test $dir -ef .
    end
end

# The builtin, unlike the function, leaves the directory history alone.
function __lineup_enter -a dir
    __lineup_is_here $dir; or builtin cd $dir 2>/dev/null
end

function __lineup_plan_return
    for name in dirprev dirnext dirstack __fish_cd_direction
        if set -qU $name; and not set -qg $name
            __lineup_on_finish set -U $name $$name
        else
            __lineup_on_finish set (__lineup_describe $name | string split0)
        end
    end
    __lineup_on_finish __lineup_go_back $PWD
end

function __lineup_go_back -a dir
    test $PWD = $dir; or builtin cd $dir 2>/dev/null
end

# Wraps the function cd or pushd for this command.
function __lineup_wrap -a name
    functions -q $name; or return
    functions -c $name __lineup_real_$name
    eval "function $name; __lineup_real_$name \$argv; __lineup_report_cd \$status \$argv; end"
    __lineup_on_finish __lineup_unwrap $name
end

# Puts the user's definition back, unless the command has made a new one.
function __lineup_unwrap -a name
    if functions $name | string match -q '*__lineup_report_cd*'
        functions -e $name
        functions -c __lineup_real_$name $name
    end
    functions -e __lineup_real_$name
end

# Takes the status and arguments of a cd. One in a substitution, a function or a
# sourced file is not the command's own.
function __lineup_report_cd -a code
    if not status is-command-substitution
        set -l frames (status stack-trace | string match -r '^(?:in function|from sourcing)')
        test (count $frames) = 2; and __lineup_mark_text "cd;$code" $argv[-1]
    end
    return $code
end
