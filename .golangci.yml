version: "2"

run:
  build-tags: [soak, webkit2_41]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign

  exclusions:
    presets: [std-error-handling]
    paths: [frontend/node_modules]

  settings:
    nolintlint: { require-explanation: true, require-specific: true }
    revive:
      rules:
        - name: context-keys-type
        - name: dot-imports
        - name: error-return
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-naming

    # The layers are those of docs/architecture.md. Tests may import upwards to set a scene.
    depguard:
      rules:
        backend:
          files: ["**/backend/**", "!**/backend/lab/**", "!$test"]
          deny:
            - pkg: pinbox/app
              desc: the backend serves every way in, so it knows none of them
        values:
          files:
            - "**/backend/box/**"
            - "**/backend/source/**"
            - "**/backend/secret/**"
            - "**/backend/fault/**"
            - "**/backend/plain/**"
            - "**/backend/excerpt/**"
            - "**/backend/link/**"
            - "**/backend/stdx/**"
            - "!$test"
          list-mode: lax
          allow: [pinbox/backend/box, pinbox/backend/source, pinbox/backend/secret, pinbox/backend/fault, pinbox/backend/plain, pinbox/backend/stdx]
          deny:
            - pkg: pinbox/backend
              desc: everything imports the value types, so they import only each other
        adapters:
          files:
            - "**/backend/courier/**"
            - "**/backend/image/**"
            - "**/backend/github/**"
            - "**/backend/resolve/**"
            - "**/backend/credential/**"
            - "**/backend/docker/**"
            - "**/backend/store/**"
            - "**/backend/vault/**"
            - "**/backend/hostcmd/**"
            - "**/backend/hostnet/**"
            - "**/backend/home/**"
            - "**/backend/lock/**"
            - "**/backend/settings/**"
            - "!$test"
          deny:
            - { pkg: pinbox/backend/sandbox, desc: &adapter "an adapter wraps one outside thing and knows nothing of the features above it" }
            - { pkg: pinbox/backend/driver, desc: *adapter }
            - { pkg: pinbox/backend/checkout, desc: *adapter }
            - { pkg: pinbox/backend/work, desc: *adapter }
            - { pkg: pinbox/backend/access, desc: *adapter }
            - { pkg: pinbox/backend/profile, desc: *adapter }
            - { pkg: pinbox/backend/hook, desc: *adapter }
            - { pkg: pinbox/backend/devcontainer, desc: *adapter }
            - { pkg: pinbox/backend/envfile, desc: *adapter }
            - { pkg: pinbox/backend/agent, desc: *adapter }
            - { pkg: pinbox/backend/shortlist, desc: *adapter }
        features:
          files:
            - "**/backend/driver/**"
            - "**/backend/checkout/**"
            - "**/backend/work/**"
            - "**/backend/access/**"
            - "**/backend/profile/**"
            - "**/backend/hook/**"
            - "**/backend/devcontainer/**"
            - "**/backend/envfile/**"
            - "**/backend/agent/**"
            - "**/backend/shortlist/**"
            - "!$test"
          deny:
            - pkg: pinbox/backend/sandbox
              desc: the lifecycle calls features through its interfaces, never the reverse
        lifecycle:
          files: ["**/backend/sandbox/**", "!$test"]
          deny:
            - { pkg: pinbox/backend/secret, desc: &lifecycle "the lifecycle never handles a credential" }
            - { pkg: pinbox/backend/credential, desc: *lifecycle }
            - { pkg: pinbox/backend/vault, desc: *lifecycle }
            - { pkg: pinbox/backend/courier, desc: *lifecycle }
        api:
          files: ["**/app/api/**", "!$test"]
          deny:
            - { pkg: pinbox/app/cli, desc: &api "the ways in call api, never the reverse" }
            - { pkg: pinbox/app/desktop, desc: *api }
            - { pkg: pinbox/app/rest, desc: *api }
        wails:
          files: ["!**/app/desktop/**", "!$test"]
          deny:
            - pkg: github.com/wailsapp/wails
              desc: only app/desktop imports Wails, which would bring cgo into the CLI
        docker:
          files: ["!**/backend/docker/**", "!$test"]
          deny:
            - pkg: github.com/docker/docker
              desc: only backend/docker imports the Docker client, so that it can be replaced in one place
            - pkg: github.com/moby/moby
              desc: only backend/docker imports the Docker client, so that it can be replaced in one place
        sqlite:
          files: ["!**/backend/store/**", "!$test"]
          deny:
            - pkg: modernc.org/sqlite
              desc: only backend/store reaches the database, so that all that is stored can be read in one place
            - pkg: database/sql
              desc: only backend/store reaches the database, so that all that is stored can be read in one place
        keyring:
          files: ["!**/backend/vault/**", "!$test"]
          deny:
            - pkg: github.com/zalando/go-keyring
              desc: only backend/vault reaches the keyring, and it lends values without returning them
        lab:
          files: ["!**/backend/lab/**", "!**/test/**", "!$test"]
          deny:
            - pkg: pinbox/backend/lab
              desc: the lab is for tests and is never shipped
