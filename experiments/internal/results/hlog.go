package results

import (
	"errors"
	"io"
	"strings"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"idlewild/actors/engine"
)

// HistogramLog returns what writes latency.hlog: for each histogram, one tagged interval of
// emulated time.
func HistogramLog(histograms []engine.Histogram, from, to time.Duration) func(io.Writer) error {
	return func(w io.Writer) error {
		log := hdrhistogram.NewHistogramLogWriter(w)
		err := errors.Join(
			log.OutputLogFormatVersion(),
			log.OutputComment("Values are emulated nanoseconds. Interval_Max is in milliseconds."),
			log.OutputStartTime(0),
			log.OutputBaseTime(0),
			log.OutputLegend(),
		)
		for _, histogram := range histograms {
			values := histogram.Values
			values.SetTag(strings.NewReplacer(",", "_", " ", "_", "\r", "_", "\n", "_").Replace(histogram.Name))
			values.SetStartTimeMs(min(from, to).Milliseconds())
			values.SetEndTimeMs(to.Milliseconds())
			err = errors.Join(err, log.OutputIntervalHistogram(values))
		}
		return err
	}
}
