package cli

import (
	"cmp"
	"errors"
	"os"
	"runtime"
	"runtime/pprof"

	"github.com/spf13/cobra"

	"idlewild/experiments/internal/document"
	"idlewild/experiments/internal/results"
)

// profiles are the paths that --cpuprofile and --memprofile give, or are empty.
type profiles struct{ cpu, memory string }

func (p *profiles) add(command *cobra.Command, where string) {
	command.Flags().StringVar(&p.cpu, "cpuprofile", "", "write a CPU profile for 'go tool pprof' "+where)
	command.Flags().StringVar(&p.memory, "memprofile", "", "write a profile of allocations "+where)
}

func (p profiles) check() error {
	if p.cpu != "" && p.cpu == p.memory {
		return document.Origin{Source: "--memprofile"}.Errorf("", "give each profile a file of its own", "is the same as --cpuprofile")
	}
	return nil
}

// around profiles work. It opens both files first, so that a bad path costs no run.
func (p profiles) around(work func() error) (err error) {
	if err := p.check(); err != nil {
		return err
	}
	if p.memory != "" {
		file, refusal := createProfile("memprofile", p.memory)
		if refusal != nil {
			return refusal
		}
		defer func() {
			// The profile lags behind until a collection.
			runtime.GC()
			err = cmp.Or(err, results.WriteError(p.memory, cmp.Or(pprof.Lookup("allocs").WriteTo(file, 0), file.Close())))
		}()
	}
	if p.cpu != "" {
		file, refusal := createProfile("cpuprofile", p.cpu)
		if refusal != nil {
			return refusal
		}
		if err := pprof.StartCPUProfile(file); err != nil {
			return errors.Join(err, file.Close())
		}
		defer func() {
			pprof.StopCPUProfile()
			err = cmp.Or(err, results.WriteError(p.cpu, file.Close()))
		}()
	}
	return work()
}

func createProfile(flag, path string) (*os.File, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, document.Origin{Source: given{name: flag, value: path}.String()}.Errorf("", "give a file in a folder that exists", "%v", err)
	}
	return file, nil
}
