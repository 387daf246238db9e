package results

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/bits"
	"strings"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"idlewild/actors/engine"
)

const hlogHeader = `#[Histogram log format version 1.3]
#Values are emulated nanoseconds. Interval_Max is in milliseconds.
#[StartTime: 0.000 (seconds since epoch), 1970-01-01T00:00:00Z]
#[BaseTime: 0.000 (seconds since epoch)]
"StartTimestamp","Interval_Length","Interval_Max","Interval_Compressed_Histogram"
`

// The cookies of HdrHistogram's V2 encoding, plain and compressed.
const (
	plainCookie      = 0x1c849313
	compressedCookie = 0x1c849314
)

var tagSafe = strings.NewReplacer(",", "_", " ", "_", "\r", "_", "\n", "_")

// HistogramLog gathers latency.hlog. It has an encoder of its own because peers wait while an
// interval is added, and the library's takes a new compressor at the slowest level for each.
type HistogramLog struct {
	lines      bytes.Buffer
	plain      []byte
	compressed bytes.Buffer
	compressor *zlib.Writer
	packed     *hdrhistogram.PackedHistogram
	shape      geometry
}

// geometry decides which values share a count.
type geometry struct {
	lowest, highest int64
	digits          int
}

// Add appends a tagged line for each histogram of an interval of emulated time.
func (l *HistogramLog) Add(from, to time.Duration, histograms []engine.Histogram) {
	for _, h := range histograms {
		fmt.Fprintf(&l.lines, "Tag=%s,%.6f,%.6f,%.6f,%s\n", tagSafe.Replace(h.Name), from.Seconds(), (to - from).Seconds(),
			float64(h.Max)/float64(time.Millisecond), base64.StdEncoding.EncodeToString(l.encode(h.Values)))
	}
}

// AddSamples appends one interval for durations whose times are not known. None may be negative.
func (l *HistogramLog) AddSamples(from, to time.Duration, name string, samples []time.Duration) {
	// Readers add up histograms, so this one has the range and precision of the engine's, unless it needs more.
	const usualRange, digits = 1 << 58, 3
	h := engine.Histogram{Name: name}
	for _, sample := range samples {
		h.Max = max(h.Max, sample)
	}
	h.Values = hdrhistogram.New(1, max(usualRange, int64(h.Max)), digits)
	for _, sample := range samples {
		_ = h.Values.RecordValue(int64(sample)) // The range covers it.
	}
	l.Add(from, to, []engine.Histogram{h})
}

// Write writes the log.
func (l *HistogramLog) Write(w io.Writer) error {
	_, err := io.Copy(w, io.MultiReader(strings.NewReader(hlogHeader), bytes.NewReader(l.lines.Bytes())))
	return err
}

func (l *HistogramLog) encode(h *hdrhistogram.Histogram) []byte {
	const headerSize = 40
	l.plain = l.appendCounts(append(l.plain[:0], make([]byte, headerSize)...), h)
	big := binary.BigEndian
	big.PutUint32(l.plain, plainCookie)
	big.PutUint32(l.plain[4:], uint32(len(l.plain)-headerSize))
	big.PutUint32(l.plain[12:], uint32(h.SignificantFigures()))
	big.PutUint64(l.plain[16:], uint64(h.LowestTrackableValue()))
	big.PutUint64(l.plain[24:], uint64(h.HighestTrackableValue()))
	big.PutUint64(l.plain[32:], math.Float64bits(1))

	// Neither a valid level nor writing to memory can fail.
	if l.compressor == nil {
		l.compressor, _ = zlib.NewWriterLevel(nil, zlib.HuffmanOnly)
	}
	l.compressed.Reset()
	l.compressor.Reset(&l.compressed)
	_, _ = l.compressor.Write(l.plain)
	_ = l.compressor.Close()
	head := big.AppendUint32(big.AppendUint32(nil, compressedCookie), uint32(l.compressed.Len()))
	return append(head, l.compressed.Bytes()...)
}

// appendCounts writes zigzag varints, with a run of zeros as its negated length. The format's
// varints are Go's for any count below 2^55.
func (l *HistogramLog) appendCounts(out []byte, h *hdrhistogram.Histogram) []byte {
	if h.TotalCount() == 0 {
		return binary.AppendVarint(out, 0)
	}
	// A packed histogram is the library's only way to the counts that does not copy them all.
	shape := geometry{h.LowestTrackableValue(), h.HighestTrackableValue(), int(h.SignificantFigures())}
	if l.packed == nil || shape != l.shape {
		l.shape, l.packed = shape, hdrhistogram.NewPacked(shape.lowest, shape.highest, shape.digits)
	}
	l.packed.Reset()
	l.packed.MergeFrom(h)
	unitBits := bits.Len64(uint64(shape.lowest)) - 1
	halfBits := bits.Len64(uint64(2*math.Pow10(shape.digits))-1) - 1
	var next int64
	for value, count := range l.packed.ForEachBucket {
		bucket := max(0, bits.Len64(uint64(value))-unitBits-halfBits-1)
		index := int64(bucket)<<halfBits + value>>(bucket+unitBits)
		if zeros := index - next; zeros == 1 {
			out = binary.AppendVarint(out, 0)
		} else if zeros > 1 {
			out = binary.AppendVarint(out, -zeros)
		}
		out, next = binary.AppendVarint(out, count), index+1
	}
	return out
}
