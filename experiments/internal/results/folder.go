package results

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	defaultRoot = "results"
	// claimName is the file that decides between two processes that find one folder empty.
	claimName = ".claim"

	folderMode = 0o777
	fileMode   = 0o666
)

// ErrOccupied refuses a folder that holds anything.
var ErrOccupied = errors.New("is not empty, and results are never overwritten")

// Folder is a folder that this process alone writes to.
type Folder struct{ Path string }

// Vacant fails unless path is an empty folder or does not exist. It makes nothing.
func Vacant(path string) error { return holdsOnly(path, "") }

func holdsOnly(path, name string) error {
	entries, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() != name }) {
		return ErrOccupied
	}
	return nil
}

// Claim takes the vacant folder at path, making it if need be.
func Claim(path string) (*Folder, error) {
	if err := Vacant(path); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(path, folderMode); err != nil {
		return nil, err
	}
	folder := &Folder{Path: path}
	claim, err := folder.Create(claimName)
	if errors.Is(err, fs.ErrExist) {
		return nil, ErrOccupied
	}
	if err != nil {
		return nil, err
	}
	// A rival may have come, written and dropped its claim since the first look.
	if err := errors.Join(claim.Close(), holdsOnly(path, claimName)); err != nil {
		return nil, errors.Join(err, os.Remove(claim.Name()))
	}
	return folder, nil
}

// Fresh makes a new folder under results, named for a scenario and the time.
func Fresh(scenario string, now time.Time) (*Folder, error) {
	stem := filepath.Join(defaultRoot, Slug(scenario)+now.Format("-20060102-150405"))
	for n, path := 2, stem; ; n, path = n+1, fmt.Sprintf("%s-%d", stem, n) {
		if folder, err := Claim(path); !errors.Is(err, ErrOccupied) {
			return folder, err
		}
	}
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// Slug makes users' text into a name that every file system accepts.
func Slug(text string) string {
	const longest = 60
	slug := unsafeInName.ReplaceAllString(text, "-")
	return cmp.Or(strings.Trim(slug[:min(len(slug), longest)], "-"), "run")
}

// Sub makes a folder inside f.
func (f *Folder) Sub(path string) (*Folder, error) {
	sub := &Folder{Path: filepath.Join(f.Path, path)}
	return sub, os.MkdirAll(sub.Path, folderMode)
}

// Create opens a new file that is written as things happen, such as a log.
func (f *Folder) Create(name string) (*os.File, error) {
	return os.OpenFile(filepath.Join(f.Path, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
}

// Write makes a file appear whole, or not at all.
func (f *Folder) Write(name string, write func(io.Writer) error) error {
	path := filepath.Join(f.Path, name)
	draft, err := f.Create("." + name + ".part")
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	buffered := bufio.NewWriter(draft)
	if err = errors.Join(write(buffered), buffered.Flush(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, errors.Join(err, os.Remove(draft.Name())))
	}
	// From here on the file itself keeps others out.
	if err := os.Remove(filepath.Join(f.Path, claimName)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// JSON returns what writes value as one indented document.
func JSON[T any](value T) func(io.Writer) error {
	return func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}
}
