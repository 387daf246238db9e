package runner

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"idlewild/actors/engine"
	"idlewild/experiments/internal/results"
	"idlewild/experiments/internal/scenario"
)

// stopGrace is how long an interrupted engine is waited for. It leaves time to write the results
// within two seconds of the signal.
const stopGrace = 1200 * time.Millisecond

// Options say how a run fits in with what else is going on.
type Options struct {
	// AutoShards, unless it is 0, stands in for a scenario's "shards: auto".
	AutoShards engine.Shards
	// OnProgress may be nil. Expected is about how long the run lasts in emulated time.
	OnProgress func(progress engine.Progress, expected time.Duration)
}

// record is all that a run leaves in its folder.
type record struct {
	summary    *results.Summary
	series     []engine.Sample
	histograms []engine.Histogram
	end        time.Duration
}

// Execute runs r and fills folder. However the run ends, only a failure to write is an error.
func (r *Run) Execute(ctx context.Context, folder *results.Folder, options Options) (*results.Summary, error) {
	return keep(r.Scenario, folder, func(log *zap.Logger) record {
		spec := r.spec(log, options)
		done, err := supervise(ctx, stopGrace, func() (record, error) {
			result := engine.Run(ctx, spec)
			return record{r.summarise(result), result.Series, result.Histograms, result.End}, nil
		})
		if err != nil {
			return record{summary: cutShort(r.Scenario, err)}
		}
		return done
	})
}

// Abandon fills the folder of a run for which Prepare returned cause.
func Abandon(s *scenario.Scenario, cause error, folder *results.Folder) (*results.Summary, error) {
	return keep(s, folder, func(*zap.Logger) record { return record{summary: cutShort(s, cause)} })
}

func (r *Run) spec(log *zap.Logger, options Options) engine.Spec {
	world := r.world
	spec := engine.Spec{
		Config: r.Scenario.Engine, Program: r.trial.Program, Seed: world.Seed,
		Network: world.Network, Hosts: world.Hosts, Timeline: world.Timeline, Stalls: r.stalls,
		Duration: world.Duration, Warmup: world.Warmup, Expected: world.Expected, Log: log,
	}
	if until := world.Timeline.Until; until > 0 && (spec.Duration == 0 || until < spec.Duration) {
		spec.Duration = until
	}
	if spec.Config.Shards == engine.AutoShards {
		spec.Config.Shards = options.AutoShards
	}
	if options.OnProgress != nil {
		spec.OnProgress = func(progress engine.Progress) { options.OnProgress(progress, world.Expected) }
	}
	return spec
}

// keep writes the scenario first, so that even a killed run can be repeated, and the summary
// last, so that a folder which has one is complete.
func keep(s *scenario.Scenario, folder *results.Folder, run func(*zap.Logger) record) (*results.Summary, error) {
	err := folder.Write("scenario.yaml", func(w io.Writer) error {
		_, err := io.WriteString(w, s.Resolved.YAML())
		return err
	})
	if err != nil {
		return nil, err
	}
	logFile, err := folder.Create("run.log")
	if err != nil {
		return nil, err
	}
	log := newLogger(logFile)
	log.Info("run begins", zap.String("scenario", s.Name), zap.Uint64("seed", uint64(s.Seed)), zap.Int("peers", s.Peers))
	done := run(log)
	logEnd(log, done.summary)
	return done.summary, errors.Join(
		logFile.Close(),
		folder.Write("series.csv", results.Series(done.series)),
		folder.Write("latency.hlog", results.HistogramLog(done.histograms, s.Warmup, done.end)),
		folder.Write("summary.json", results.JSON(done.summary)),
	)
}

func newLogger(file zapcore.WriteSyncer) *zap.Logger {
	config := zap.NewProductionEncoderConfig()
	config.EncodeTime = zapcore.ISO8601TimeEncoder
	return zap.New(zapcore.NewCore(zapcore.NewJSONEncoder(config), zapcore.Lock(file), zapcore.InfoLevel))
}

func logEnd(log *zap.Logger, summary *results.Summary) {
	for _, warning := range slices.Concat(summary.Warnings, summary.Host.Warnings) {
		log.Warn(warning)
	}
	if summary.Failure != "" {
		log.Error(summary.Failure, zap.String("stack", summary.Host.Stack))
	}
	log.Info("run ends", zap.String("status", string(summary.Status)), zap.String("digest", summary.Digest))
}
