// Emulate runs the built-in kinds of experiment. See the help command.
package main

import (
	"idlewild/experiments/cli"
	"idlewild/experiments/kinds/phold"
)

func main() { cli.Main(phold.Kind()) }
