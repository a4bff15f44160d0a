@COMPLETION@
if not status is-interactive; or set -q __lineup_nonce
else if test $fish_pid = "@PROCESS@"
    @HOOKS@
else
    @AGENTS@
    function __lineup_agent
        if isatty stdin; and isatty stdout; and command -q lineup; and command -q -- $argv[1]
            command lineup -- $argv
        else
            command $argv
        end
    end
    __lineup_adopt @NAMES@
end
