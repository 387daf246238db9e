package gridlet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"idlewild/workloads/units"
)

// MaxFile is the limit on a job's input, and on a program's output for one gridlet.
const MaxFile units.Size = 256 << 20

// The marks that stand for a gridlet's files in a program's arguments.
const (
	inputMark  = "{input}"
	outputMark = "{output}"
)

// Program is an unmodified program. It is started directly, never through a shell, in a scratch folder.
type Program struct {
	// Command is its name and arguments. Without {input} it reads standard input, and without
	// {output} it writes standard output.
	Command []string
	// Limit is the real time that it may take for one gridlet.
	Limit time.Duration
}

// ReadFile returns the bytes of a regular file of up to [MaxFile].
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is no regular file", path)
	case units.Size(info.Size()) > MaxFile:
		return nil, fmt.Errorf("%s is larger than the limit of %s", path, units.Format(MaxFile))
	}
	return os.ReadFile(path)
}

func (p *Program) mentions(mark string) bool {
	return slices.ContainsFunc(p.Command[1:], func(arg string) bool { return strings.Contains(arg, mark) })
}

// run returns the input itself if p is nil.
func (p *Program) run(ctx context.Context, input []byte, inExtension, outExtension string) ([]byte, error) {
	if p == nil {
		return input, nil
	}
	folder, err := os.MkdirTemp("", "gridlet-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	in, out := "input."+inExtension, "output."+outExtension
	if err := os.WriteFile(filepath.Join(folder, in), input, 0o600); err != nil {
		return nil, err
	}
	var stdin io.Reader
	if !p.mentions(inputMark) {
		stdin = bytes.NewReader(input)
	}
	printed, err := p.execute(ctx, folder, strings.NewReplacer(inputMark, in, outputMark, out), stdin)
	if err != nil || !p.mentions(outputMark) {
		return printed, err
	}
	output, err := ReadFile(filepath.Join(folder, out))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s wrote no file %s; check where its arguments have %s", p.Command[0], out, outputMark)
	}
	return output, err
}

func (p *Program) execute(ctx context.Context, folder string, names *strings.Replacer, stdin io.Reader) ([]byte, error) {
	name := p.Command[0]
	path, err := exec.LookPath(name)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, fmt.Errorf("%q cannot be started; install it, or give its full path, with each argument as an item of its own", name)
	}
	ctx, cancel := context.WithTimeout(ctx, p.Limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, path)
	for _, arg := range p.Command[1:] {
		cmd.Args = append(cmd.Args, names.Replace(arg))
	}
	stdout, stderr := &capped{room: int(MaxFile)}, &tail{}
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = folder, stdin, stdout, stderr, time.Second
	endWithOffspring(cmd)
	switch err := cmd.Run(); {
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, fmt.Errorf("%s was stopped after %s; raise time_limit, or use more gridlets", name, units.Format(p.Limit))
	case err != nil:
		return nil, fmt.Errorf("%s failed (%w), and its last words were %q", name, err, stderr.lastLine())
	case stdout.room < 0:
		return nil, fmt.Errorf("%s printed more than the limit of %s; use more gridlets", name, units.Format(MaxFile))
	}
	return stdout.kept, nil
}

// capped drops what it has no room for. Then room is negative.
type capped struct {
	kept []byte
	room int
}

func (c *capped) Write(p []byte) (int, error) {
	c.kept = append(c.kept, p[:min(len(p), max(c.room, 0))]...)
	c.room = max(c.room-len(p), -1)
	return len(p), nil
}

// tail keeps the end of what is written, where a program says why it failed.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const kept = 4 << 10
	*t = append(*t, p...)
	*t = (*t)[max(len(*t)-kept, 0):]
	return len(p), nil
}

// lastLine also takes a lone carriage return for a line's end, since progress reports end so.
func (t *tail) lastLine() []byte {
	said := bytes.TrimSpace(*t)
	return said[bytes.LastIndexAny(said, "\r\n")+1:]
}
