version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits # A VM is a value: nothing registers itself.
    - nolintlint
    - unconvert
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # ST1005 is off because messages keep java's wording, capitals and full stops.
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022]
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
