version: "2"
run:
  tests: true
linters:
  default: standard
  enable: [errorlint, misspell, revive, unconvert]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    rules:
      # A stub names parameters and helpers that only the learner's code will use.
      - path: '^lesson[^/]+/[a-z]+\.go$'
        text: 'unused-parameter|is unused'
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
