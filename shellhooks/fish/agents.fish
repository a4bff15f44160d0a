# Makes each of these names call __lineup_agent, by way of the user's own alias or
# function if there is one.
function __lineup_adopt
    for name in $argv
        if functions -q $name
            __lineup_adopt_function $name
        else
            printf '%s\n' "function $name" "__lineup_agent $name \$argv" end | source
        end
    end
end

# Rewrites `command NAME`, `env X=1 NAME` and `/path/NAME`, wherever a command can start.
function __lineup_adopt_function -a name
    set -l start '((?:^|;|&&|\|\|)\s*(?:(?:and|or|not|if|else)\s+)*)'
    set -l assignments '((?:\w+=(?:"[^"]*"|\x27[^\x27]*\x27|\([^)]*\)|[^\s;])*\s+)*)'
    set -l agent "$name(?:[\s;]|\$)"
    set -l bypass "(?:command\s+(?=$agent)|(?=[/~\$]\S*/$agent))"
    set -l outside_header '^\s*(?:function\s|#).*(*SKIP)(*FAIL)|'
    functions $name |
        string replace -ra $outside_header$start'(?:command\s+)?env\s+'$assignments"(?=$agent)" '$1$2command ' |
        string replace -ra $outside_header$start$assignments$bypass '$1$2__lineup_agent ' |
        source
end
