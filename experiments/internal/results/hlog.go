package results

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"math"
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
}

// Add appends a tagged line for each histogram of an interval of emulated time.
func (l *HistogramLog) Add(from, to time.Duration, histograms []engine.Histogram) {
	for _, h := range histograms {
		fmt.Fprintf(&l.lines, "Tag=%s,%.6f,%.6f,%.6f,%s\n", tagSafe.Replace(h.Name), from.Seconds(), (to - from).Seconds(),
			float64(h.Max)/float64(time.Millisecond), base64.StdEncoding.EncodeToString(l.encode(h.Values)))
	}
}

// Write writes the log.
func (l *HistogramLog) Write(w io.Writer) error {
	_, err := io.Copy(w, io.MultiReader(strings.NewReader(hlogHeader), bytes.NewReader(l.lines.Bytes())))
	return err
}

func (l *HistogramLog) encode(h *hdrhistogram.Histogram) []byte {
	const headerSize = 40
	l.plain = appendCounts(append(l.plain[:0], make([]byte, headerSize)...), h)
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
func appendCounts(out []byte, h *hdrhistogram.Histogram) []byte {
	left := h.TotalCount()
	if left == 0 {
		return binary.AppendVarint(out, 0)
	}
	var zeros int64
	for _, count := range h.Export().Counts {
		if count == 0 {
			zeros++
			continue
		}
		if zeros == 1 {
			out = binary.AppendVarint(out, 0)
		} else if zeros > 1 {
			out = binary.AppendVarint(out, -zeros)
		}
		out, zeros = binary.AppendVarint(out, count), 0
		if left -= count; left == 0 {
			break
		}
	}
	return out
}
