version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
  settings:
    revive:
      rules:
        - name: context-as-argument
        - name: error-naming
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: unused-parameter
        - name: var-naming
formatters:
  enable: [gofmt]
