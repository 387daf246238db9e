package textfile

import (
	"bytes"
	"io"
	"os"
)

// Open returns a file's text as UTF-8 with LF line ends. The file may hold up to [MaxSize].
func Open(path string) (io.ReadCloser, error) {
	lines, err := OpenLines(path, MaxSize)
	if err != nil {
		return nil, err
	}
	return &reader{lines: lines}, nil
}

// Head returns the start of a file's text, by which its format is recognised. It refuses a pipe,
// which could not be read from its start again.
func Head(path string) ([]byte, error) {
	const size = 64 << 10
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, &Error{File: path, Problem: "this is a pipe or a device", Remedy: "save the text in a file"}
	}
	text, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	return io.ReadAll(io.LimitReader(text, size))
}

type reader struct {
	lines   *Lines
	pending bytes.Buffer
}

func (r *reader) Read(p []byte) (int, error) {
	for r.pending.Len() < len(p) && r.lines.Next() {
		r.pending.WriteString(r.lines.Text())
		if r.lines.Ended() {
			r.pending.WriteByte('\n')
		}
	}
	if r.pending.Len() == 0 && r.lines.Err() != nil {
		return 0, r.lines.Err()
	}
	return r.pending.Read(p)
}

func (r *reader) Close() error { return r.lines.Close() }
