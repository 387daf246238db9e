// Emulate runs the built-in kinds of experiment. See the help command.
package main

import (
	"idlewild/experiments/cli"
	"idlewild/experiments/kinds/phold"
	"idlewild/experiments/kinds/stealing"
	"idlewild/experiments/kinds/traffic"
)

func main() { cli.Main(phold.Kind(), stealing.Kind(), traffic.Kind()) }
