version: "2"
run:
  build-tags: [manual]
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - forbidigo
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - thelper
    - unconvert
    - usestdlibvars
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    thelper:
      test: {begin: false}
      tb: {name: false}
    gocritic:
      disabled-checks: [appendAssign]
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: '^time\.(Now|Since|Until|Sleep|After|AfterFunc|NewTimer|NewTicker)$', msg: a pure package is told the time}
    depguard:
      rules:
        pure:
          files:
            - "**/queue/*.go"
            - "**/queue/{row,api,images,plan,limit,question,reason,outcome}/*.go"
            - "**/intercept/**"
            - "**/prompt/**"
            - "**/shellhooks/*.go"
            - "**/wrap/{vt,screen,display,pane,shell,agent,engine,ui,report,session,effect}/**"
            - "**/internal/lib/{deadline,glyph}/*.go"
            - "!$test"
          deny:
            - {pkg: os, desc: a pure package has no I/O}
            - {pkg: net, desc: a pure package has no I/O}
            - {pkg: syscall, desc: a pure package has no I/O}
            - {pkg: golang.org/x/sys, desc: a pure package has no I/O}
            - {pkg: sync, desc: a pure package has no goroutines}
            - {pkg: lineup/wrap$, desc: a pure package imports only pure ones}
            - {pkg: lineup/wrap/child, desc: a pure package imports only pure ones}
            - {pkg: lineup/wrap/tty, desc: a pure package imports only pure ones}
            - {pkg: lineup/wrap/remote, desc: a pure package imports only pure ones}
            - {pkg: lineup/queue/store, desc: a pure package imports only pure ones}
            - {pkg: lineup/queue/planfile, desc: a pure package imports only pure ones}
            - {pkg: lineup/queue/worktree, desc: a pure package imports only pure ones}
            - {pkg: lineup/queue/control, desc: a pure package imports only pure ones}
            - {pkg: lineup/internal/c, desc: a pure package imports only pure ones}
        engine:
          files: ["**/wrap/{engine,shell,pane,agent}/**"]
          list-mode: lax
          allow: [lineup/prompt/editor, lineup/intercept/keys]
          deny:
            - {pkg: lineup/prompt, desc: the engine knows nothing of the panel}
            - {pkg: lineup/intercept, desc: the engine knows nothing of the key router}
            - {pkg: lineup/wrap/display, desc: the engine knows no terminal}
            - {pkg: lineup/wrap/ui, desc: the UI imports the engine and not the other way}
        below-wrap:
          files: ["**/queue/**", "**/intercept/**", "**/prompt/**", "**/shellhooks/**", "!$test"]
          deny:
            - {pkg: lineup/wrap, desc: wrap imports these packages and not the other way}
        queue:
          files: ["**/queue/**"]
          deny:
            - {pkg: lineup/prompt, desc: the queue knows nothing of the interface}
            - {pkg: lineup/intercept, desc: the queue knows nothing of the interface}
        decoder:
          files: ["!**/intercept/keys/*.go"]
          deny:
            - {pkg: github.com/charmbracelet/ultraviolet, desc: key decoding stays in intercept/keys}
  exclusions:
    rules:
      - linters: [forbidigo]
        path: '(^|/)(internal/|wrap/[^/]*$|wrap/(child|tty|remote)/|queue/(store|control|planfile|worktree)/|scripts/|shellhooks/.*_test)'
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
