package stealing

import (
	"cmp"
	"math"
	"time"

	"idlewild/actors"
	"idlewild/actors/overlay"
	"idlewild/actors/stealing"
	"idlewild/experiments/kind"
	"idlewild/workloads/setting"
	"idlewild/workloads/units"
)

// Table I of the paper. The times of a job with other tasks keep these proportions.
const (
	paperTask         = 16000 * units.WorkSecond
	paperTasksPerPeer = 35
	paperStealCost    = 30 * units.WorkSecond
	stampsPerTask     = 2
	leastStealsInTask = 4
)

const (
	maxWork  = units.Work(math.MaxInt64 / 4)
	maxTasks = 1 << 40
	maxList  = 256
)

type settings struct {
	Strategy     stealing.Strategy `key:"strategy" oneof:"equity,v1" doc:"equity takes equal tasks from a pool; v1 steals half of a random peer's task."`
	Work         *units.Work       `key:"work" excludes:"work_per_peer" doc:"The whole job, as time on a host of capacity 1. By default 16000s for each task."`
	WorkPerPeer  *units.Work       `key:"work_per_peer" excludes:"work" doc:"The job's size for each peer, so that it grows with them."`
	Tasks        *int              `key:"tasks" excludes:"tasks_per_peer" doc:"Number of equal tasks under equity. By default 35 for each peer. The defaults of the times below follow from a task's size, under every strategy."`
	TasksPerPeer *int              `key:"tasks_per_peer" excludes:"tasks" doc:"Number of tasks for each peer."`
	Checkpoint   bool              `key:"checkpoint" doc:"Save the progress with each timestamp. Without it a crash loses all progress on a task."`
	Timestamp    *time.Duration    `key:"timestamp" doc:"Time between a volunteer's signs of life; three missed ones mean a crash. By default half a task, and at most an eighth of the median session."`
	StealCost    *time.Duration    `key:"steal_cost" doc:"How long a steal pauses both parties. By default 30s for a task of 16000s."`
	MinSteal     *units.Work       `key:"min_steal" doc:"Least work left that a victim still divides. By default a quarter of a task."`
	Victims      int               `key:"victims" doc:"How many random peers one steal asks, one after another, until one has a task to divide."`
	StealRetry   *time.Duration    `key:"steal_retry" doc:"Longest pause of a thief that keeps finding nothing. By default as long as min_steal."`
	Buckets      int               `key:"buckets" doc:"Number of DHT keys that hold equity's tasks."`
	Replicas     int               `key:"replicas" doc:"Number of peers that hold each of those keys."`
	kind.OverlaySettings
}

func defaultSettings() *settings {
	return &settings{Strategy: stealing.V1, Victims: 8, Buckets: 8, Replicas: 3, OverlaySettings: kind.DefaultOverlaySettings()}
}

func positive[T ~int | ~int64](key string, value *T, example string) error {
	if value != nil && *value <= 0 {
		return setting.Errorf(key, "give a value such as "+example, "must be positive")
	}
	return nil
}

func smallCount(key string, value int) error {
	if value < 1 || value > maxList {
		return setting.Errorf(key, "give a number such as 8", "%d is not from 1 to %d", value, maxList)
	}
	return nil
}

func (s *settings) Validate() error {
	return cmp.Or(
		positive("work", s.Work, "5.6e8s"), positive("work_per_peer", s.WorkPerPeer, "48000s"),
		positive("tasks", s.Tasks, "35000"), positive("tasks_per_peer", s.TasksPerPeer, "35"),
		positive("timestamp", s.Timestamp, "8000s"), positive("steal_retry", s.StealRetry, "4000s"),
		smallCount("victims", s.Victims), smallCount("buckets", s.Buckets), s.CheckReplicas(s.Replicas),
	)
}

// size returns the job's work and its number of tasks.
func (s *settings) size(peers int) (units.Work, int, error) {
	tasks, tasksKey := float64(paperTasksPerPeer*peers), "tasks"
	if s.Tasks != nil {
		tasks = float64(*s.Tasks)
	} else if s.TasksPerPeer != nil {
		tasks, tasksKey = float64(*s.TasksPerPeer)*float64(peers), "tasks_per_peer"
	}
	if tasks > maxTasks {
		return 0, 0, setting.Errorf(tasksKey, "use fewer", "%.3g tasks are more than the limit of %.3g", tasks, float64(maxTasks))
	}
	each, count, workKey := paperTask, units.Work(tasks), tasksKey
	if s.Work != nil {
		each, count, workKey = *s.Work, 1, "work"
	} else if s.WorkPerPeer != nil {
		each, count, workKey = *s.WorkPerPeer, units.Work(peers), "work_per_peer"
	}
	if each > maxWork/count {
		return 0, 0, setting.Errorf(workKey, "make the job smaller", "the work is more than the limit of %.3gs", maxWork.Seconds())
	}
	if float64(each*count) < tasks {
		return 0, 0, setting.Errorf(tasksKey, "use fewer tasks or more work", "a task would be shorter than a microsecond")
	}
	return each * count, int(tasks), nil
}

func (s *settings) job(world *kind.World, timing overlay.Timing) (*stealing.Job, error) {
	work, tasks, err := s.size(world.Peers)
	if err != nil {
		return nil, err
	}
	task := work / units.Work(tasks)
	taskTime := units.Capacity(1).Time(task)
	timestamp := taskTime / stampsPerTask
	if world.MedianSession > 0 {
		timestamp = min(timestamp, world.MedianSession/8)
	}
	minSteal := setting.Or(s.MinSteal, task/leastStealsInTask)
	return &stealing.Job{
		Strategy: s.Strategy, Owner: actors.NewAddr(0, 1), Work: work, Tasks: tasks,
		Victims: s.Victims, Buckets: s.Buckets, Replicas: s.Replicas, Checkpoint: s.Checkpoint, Timing: timing,
		Timestamp:  setting.Or(s.Timestamp, max(timestamp, timing.Silence(4))),
		StealCost:  setting.Or(s.StealCost, units.Seconds(taskTime.Seconds()*float64(paperStealCost)/float64(paperTask))),
		MinSteal:   minSteal,
		StealRetry: setting.Or(s.StealRetry, max(units.Capacity(1).Time(minSteal), timing.Timeout)),
	}, nil
}
