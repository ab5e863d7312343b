version: "2"

run:
  allow-serial-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - copyloopvar
    - errorlint
    - nolintlint
    - unconvert
    - usetesting
  settings:
    errcheck:
      exclude-functions: # they return their receiver
        - (*github.com/llspv/llspv/internal/base/diag.Error).In
        - (*github.com/llspv/llspv/internal/base/diag.Error).Hint
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # Less the suggestions of style, and ST1005: many messages keep llvm-spirv's capitalized phrases.
      checks: [all, -QF*, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022]
  exclusions:
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
