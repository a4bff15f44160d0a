complete -e -c lineup
complete -c lineup -a '(command lineup complete (commandline -opc)[2..] (commandline -ct) 2>/dev/null)'
