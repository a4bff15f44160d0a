function __lineup_completions
    command lineup complete-described (commandline -opc)[2..] (commandline -ct) 2>/dev/null
end
complete -e -c lineup
complete -c lineup -f -n 'count (__lineup_completions) >/dev/null' -a '(__lineup_completions)'
