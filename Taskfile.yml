version: "3"

tasks:
  default:
    desc: List the tasks
    silent: true
    cmd: task --list

  build:
    desc: Build bin/emulate
    cmd: go build -o bin/ ./cmd/emulate

  test:
    desc: Run all tests
    cmd: go test ./...

  race:
    desc: Run the short tests under the race detector
    cmd: go test -race -short ./...

  lint:
    desc: Check formatting, go.mod and all code, tests included (needs golangci-lint v2)
    cmds:
      - |
        unformatted=$(gofmt -l .)
        if [ -n "$unformatted" ]; then
          printf 'Not formatted (run "task fmt"):\n%s\n' "$unformatted"
          exit 1
        fi
      - go mod tidy -diff
      - go vet ./...
      - golangci-lint run --allow-parallel-runners ./...

  fmt:
    desc: Format all Go files
    cmd: gofmt -w .
