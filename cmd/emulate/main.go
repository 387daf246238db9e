// Emulate runs the built-in kinds of experiment. See the help command.
package main

import (
	"idlewild/experiments/cli"
	"idlewild/experiments/kinds/lookup"
	"idlewild/experiments/kinds/mapreduce"
	"idlewild/experiments/kinds/phold"
	"idlewild/experiments/kinds/stealing"
	"idlewild/experiments/kinds/traffic"
	"idlewild/experiments/kinds/vivaldi"
)

func main() {
	cli.Main(lookup.Kind(), mapreduce.Kind(), phold.Kind(), stealing.Kind(), traffic.Kind(), vivaldi.Kind())
}
