package cli

import (
	"os"
	"regexp"
	"runtime/debug"
	"strings"
)

var shellSafe = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// shellQuote returns word as a POSIX shell must be given it.
func shellQuote(word string) string {
	if shellSafe.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// invocation returns what a user types to start this program again. What "go run" starts lies in
// a folder that does not last.
func invocation(program string) string {
	info, ok := debug.ReadBuildInfo()
	if !ok || !strings.Contains(program, "go-build") {
		return shellQuote(program)
	}
	local := "." + strings.TrimPrefix(info.Path, info.Main.Path)
	if _, err := os.Stat(local); err == nil {
		return "go run " + shellQuote(local)
	}
	return "go run " + shellQuote(info.Path)
}
