# Makes each of these names call __lineup_agent, by way of the user's own alias or
# function if there is one.
function __lineup_adopt
    for name in $argv
        if functions -q $name
            functions $name | string replace -r "^(\s*)(command (?=$name(\s|\$))|(?=[/~\$]\S*/$name(\s|\$)))" '$1__lineup_agent ' | source
        else
            printf '%s\n' "function $name" "__lineup_agent $name \$argv" end | source
        end
    end
end
