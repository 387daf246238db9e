package textfile_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"idlewild/workloads/textfile"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func read(t *testing.T, content string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := textfile.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(file)
	return string(text), err
}

func TestEveryWayOfSavingGivesTheSameText(t *testing.T) {
	const want = "delay: 5\u00b5s\n\n\tlast"
	in := func(e encoding.Encoding) string {
		text, err := e.NewEncoder().String(strings.ReplaceAll(want, "\n", "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, content := range map[string]string{
		"plain":            want,
		"CR":               strings.ReplaceAll(want, "\n", "\r"),
		"NUL and Ctrl-Z":   strings.Replace(want, "\n", "\x00 \n", 1) + "\x1a",
		"UTF-8 with mark":  in(unicode.UTF8BOM),
		"Latin-1":          in(charmap.ISO8859_1),
		"UTF-16LE":         in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":         in(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"UTF-16LE no mark": in(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)),
		"UTF-16BE no mark": in(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
		"UTF-32LE":         in(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)),
		"UTF-32BE":         in(utf32.UTF32(utf32.BigEndian, utf32.UseBOM)),
	} {
		for _, saved := range []string{content, gzipped(content)} {
			if got, err := read(t, saved); err != nil || got != want {
				t.Errorf("%s: got %q, %v", name, got, err)
			}
		}
	}
	if got, err := read(t, ""); err != nil || got != "" {
		t.Errorf("an empty file gives %q, %v", got, err)
	}
}

func TestLineEndsSplitAcrossReads(t *testing.T) {
	lines := textfile.NewLines("input", iotest.OneByteReader(strings.NewReader("first line\r\nb\r\rc\r")), 100)
	var got []string
	for lines.Next() {
		got = append(got, lines.Text())
	}
	if strings.Join(got, "|") != "first line|b||c" || lines.Number() != 4 || lines.Err() != nil {
		t.Errorf("got %q up to line %d, %v", got, lines.Number(), lines.Err())
	}
}

func TestFaultsNameThePlace(t *testing.T) {
	for want, content := range map[string]string{
		"input:2: this line holds binary data":  "a\n12\x0034\n",
		"input:3: the line is longer than 1MiB": "a\nb\n" + strings.Repeat("x", 1<<20+1),
		"input: the file is an archive":         "PK\x03\x04 and more",
	} {
		_, err := read(t, content)
		if _, ok := errors.AsType[*textfile.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for want, path := range map[string]string{"no such file": filepath.Join(t.TempDir(), "none"), "folder": t.TempDir()} {
		if _, err := textfile.Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func drain(lines *textfile.Lines) (text string, err error) {
	var all strings.Builder
	for lines.Next() {
		all.WriteString(lines.Text())
	}
	return all.String(), lines.Err()
}

func TestTruncatedGzipNeverPasses(t *testing.T) {
	packed := gzipped("one line\nanother line\n")
	for n := 2; n < len(packed); n++ {
		_, err := drain(textfile.NewLines("input", strings.NewReader(packed[:n]), 100))
		if err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Errorf("%d of %d bytes: %v", n, len(packed), err)
		}
	}
}

func TestSizeLimitHoldsAfterUnpacking(t *testing.T) {
	text := strings.Repeat("123456789\n", 1000)
	if _, err := drain(textfile.NewLines("input", strings.NewReader(gzipped(text)), 10_000)); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	_, err := drain(textfile.NewLines("input", strings.NewReader(gzipped(text+"x")), 10_000))
	if err == nil || !strings.Contains(err.Error(), "more than 10kB") {
		t.Errorf("above the limit: %v", err)
	}
}

func FuzzLines(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "\xff\xfea\x00", gzipped("a\n"), "\xb5\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		text, _ := drain(textfile.NewLines("input", strings.NewReader(content), 1<<16))
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\r\n") {
			t.Errorf("the text %q is not clean", text)
		}
	})
}
