package mapreduce

import (
	"time"

	"idlewild/actors"
	"idlewild/actors/mapreduce"
	"idlewild/actors/stealing"
	"idlewild/experiments/kind"
	"idlewild/workloads/units"
)

// checker follows the shares. It works out for itself which map owes one to which reduce.
type checker struct {
	config *mapreduce.Config
	task   units.Work
	// owed has, for each task, the sum of the Marks of those that it must exchange shares with, and
	// settled says whether a run of it has.
	owed    []uint64
	settled []bool

	mapsDone int
	mapsEnd  time.Duration
	wrong    bool
}

func newChecker(config *mapreduce.Config, task units.Work) *checker {
	tasks := config.Maps + config.Reduces
	c := &checker{config: config, task: task, owed: make([]uint64, tasks), settled: make([]bool, tasks)}
	reduce := 0
	for mapTask := range config.Maps {
		mark := mapreduce.Mark(mapTask)
		for range config.FanOut {
			c.owed[mapTask] += mapreduce.Mark(reduce)
			c.owed[config.Maps+reduce] += mark
			if reduce++; reduce == config.Reduces {
				reduce = 0
			}
		}
	}
	return c
}

func (c *checker) settle(task int, sum uint64) {
	c.settled[task] = true
	c.wrong = c.wrong || sum != c.owed[task]
}

func (c *checker) shuffled(_ time.Duration, _ actors.Addr, record mapreduce.Shuffled) {
	c.settle(record.Map, record.Reduces)
}

func (c *checker) gathered(_ time.Duration, _ actors.Addr, record mapreduce.Gathered) {
	c.settle(c.config.Maps+record.Reduce, record.Maps)
	c.wrong = c.wrong || c.mapsDone < c.config.Maps
}

// accepted checks each task whose last unit is in the record.
func (c *checker) accepted(at time.Duration, _ actors.Addr, record stealing.Accepted) {
	for task := int(record.From / c.task); task < int(record.To/c.task); task++ {
		c.wrong = c.wrong || !c.settled[task]
		if task < c.config.Maps {
			c.mapsDone, c.mapsEnd = c.mapsDone+1, at
		}
	}
}

func (c *checker) judge(outcome *kind.Outcome) {
	outcome.Checks["shares_exactly_once"] = !c.wrong
	if c.mapsDone == c.config.Maps {
		outcome.Metrics["map_phase_s"] = c.mapsEnd.Seconds()
	}
}
