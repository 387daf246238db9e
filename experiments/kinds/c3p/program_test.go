package c3p

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"idlewild/experiments/cli"
)

const asCommand = "C3P_TEST_AS_COMMAND"

// TestMain lets the test binary stand in for emulate, also in the child processes of a sweep.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		cli.Main(Kind())
	}
	os.Exit(m.Run())
}

// folder is where a test's commands run.
type folder struct {
	*testing.T
	path string
}

func newFolder(t *testing.T, needs string) folder {
	t.Helper()
	if _, err := exec.LookPath(needs); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return folder{t, t.TempDir()}
}

func (f folder) try(program, args string) (string, error) {
	cmd := exec.CommandContext(f.Context(), program, strings.Fields(args)...)
	cmd.Dir, cmd.Env = f.path, append(os.Environ(), asCommand+"=1")
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (f folder) run(program, args string) string {
	f.Helper()
	output, err := f.try(program, args)
	if err != nil {
		f.Fatalf("%s %s: %v\n%s", program, args, err, output)
	}
	return output
}

func (f folder) emulate() string {
	self, err := os.Executable()
	if err != nil {
		f.Fatal(err)
	}
	return self
}

func (f folder) write(name, text string) {
	if err := os.WriteFile(filepath.Join(f.path, name), []byte(text), 0o600); err != nil {
		f.Fatal(err)
	}
}

// read returns the one file that fits the pattern.
func (f folder) read(pattern string) []byte {
	f.Helper()
	paths, _ := filepath.Glob(filepath.Join(f.path, pattern))
	if len(paths) != 1 {
		f.Fatalf("%s finds %v", pattern, paths)
	}
	content, err := os.ReadFile(paths[0])
	if err != nil {
		f.Fatal(err)
	}
	return content
}

func (f folder) scenario(experiment string) {
	f.write("job.yaml", "peers: 6\nnetwork: {topology: {model: flat, delay: 20ms}}\n"+
		"experiment: {kind: c3p, application: file, verification: majority, replicas: 3, gridlets: 3, "+experiment+"}\n")
}

func TestAProgramRunsOnlyWithConsentWhichReachesASweep(t *testing.T) {
	f := newFolder(t, "tr")
	f.write("in.txt", "name\nada\nbob\ncy\n")
	f.scenario("input: in.txt, format: lines, program: [tr, a-z, A-Z]")
	for _, command := range []string{"run job.yaml --out refused", "sweep job.yaml --out refused", "check job.yaml", "stress job.yaml"} {
		if output, err := f.try(f.emulate(), command); err == nil || !strings.Contains(output, "add --allow-exec") {
			t.Errorf("%s: %v\n%s", command, err, output)
		}
	}
	f.run(f.emulate(), "sweep job.yaml --seeds 1 --allow-exec --out out")
	if got := string(f.read("out/runs/*/*/output.txt")); got != "NAME\nADA\nBOB\nCY\n" {
		t.Errorf("the output is %q", got)
	}
}

func TestADescriptorThatLosesDataIsWarnedOf(t *testing.T) {
	f := folder{t, t.TempDir()}
	f.write("in.txt", "name\nada\nbob\ncy\n")
	f.write("lossy.xml", `<format name="lossy" extension="txt"><parse><repeat><text name="line" pattern=".*\n"/></repeat></parse>
<split units="/line"><delete select="/line[@index != $first]"/></split><merge><each><insert from="part" select="/line" into="/"/></each></merge></format>`)
	for experiment, want := range map[string]bool{"format: lines": false, "descriptor: lossy.xml": true} {
		f.scenario("input: in.txt, " + experiment)
		if output := f.run(f.emulate(), "check job.yaml"); strings.Contains(output, "differ from the input") != want {
			t.Errorf("with %s: %s", experiment, output)
		}
	}
}

func TestASweepDoesNotCarryOnWithAnotherProgram(t *testing.T) {
	f := newFolder(t, "sh")
	f.write("in.txt", "name\nada\nbob\ncy\n")
	f.write("work.sh", "#!/bin/sh\ncat\n")
	f.run("chmod", "+x work.sh")
	f.scenario("input: in.txt, format: lines, program: [./work.sh]")
	f.run(f.emulate(), "sweep job.yaml --seeds 1 --allow-exec --out out")
	f.write("work.sh", "#!/bin/sh\nsort\n")
	if output, err := f.try(f.emulate(), "sweep job.yaml --seeds 2 --allow-exec --out out"); err == nil || !strings.Contains(output, "experiment.program.0") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestFfmpegTranscodesAClipInParts(t *testing.T) {
	f := newFolder(t, "ffmpeg")
	f.run("ffmpeg", "-v error -f lavfi -i testsrc=size=64x48:rate=25:duration=2 -f lavfi -i sine=duration=2:sample_rate=8000 "+
		"-c:v mpeg4 -g 12 -c:a pcm_s16le clip.avi")
	f.scenario("input: clip.avi, format: avi")
	f.run(f.emulate(), "run job.yaml --out copied")
	if !bytes.Equal(f.read("copied/output.avi"), f.read("clip.avi")) {
		t.Error("merging the parts does not give the clip back")
	}
	f.scenario(`input: clip.avi, format: avi, program: [ffmpeg, -v, error, -xerror, -i, "{input}", -vcodec, ffv1, -acodec, copy, "{output}"]`)
	f.run(f.emulate(), "run job.yaml --allow-exec --out out")
	// The codec is lossless, so every frame must decode to the pixels of the original.
	const checksums = " -v error -xerror -map 0:v -f framecrc -"
	want, got := f.run("ffmpeg", "-i clip.avi"+checksums), f.run("ffmpeg", "-i out/output.avi"+checksums)
	if got != want || strings.Count(got, "\n0,") != 50 || !bytes.Contains(f.read("out/output.avi"), []byte("FFV1")) {
		t.Errorf("the merged clip has the frames\n%s\nwant\n%s", got, want)
	}
}
