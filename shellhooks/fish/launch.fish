# Run as a script. Starts the interactive shell so that it reads the start script
# after the user's own files.

@MARKS@

# Tells lineup which start-up file to blame for a hang: the first with an exec, or config.fish.
function __lineup_announce
    set -l blamed $__fish_config_dir/config.fish
    set -l line ''
    for file in $__fish_config_dir/conf.d/*.fish $blamed
        test -r $file; or continue
        set -l found (string replace -rf '^(?:[^#]*(?:[;&|]|\band|\bor))?\s*(exec +[^;]+).*' '$1' <$file)
        if set -q found[1]
            set blamed $file
            set line $found[1]
            break
        end
    end
    __lineup_mark_text startup (string replace -- $HOME/ '~/' $blamed) $line
end

__lineup_announce
set -l flags -i
@LOGIN@; and set -a flags -l
exec $LINEUP_STARTUP $flags -C 'source '(string escape -- (status dirname)/start)
