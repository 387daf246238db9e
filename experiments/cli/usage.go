package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// one accepts exactly one argument, which is what it describes.
func one(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("give one %s, not %d", what, len(args))
		}
		return nil
	}
}

var oneScenario = one("SCENARIO, a YAML file or a name from the list command")

// errEmptyFlag is what an unset shell variable leads to.
var errEmptyFlag = errors.New("it is empty; give a value, or leave the flag out")

func refuseEmptyFlags(command *cobra.Command) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if empty, ok := map[string]string{"string": "", "stringSlice": "[]"}[flag.Value.Type()]; ok && flag.Value.String() == empty {
			err = fmt.Errorf("--%s: %w", flag.Name, errEmptyFlag)
		}
	})
	return err
}

// tightenUsage makes errors of the slips that Cobra answers with help and status 0, and words its
// complaint about a number for users.
func tightenUsage(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			command.Args = func(_ *cobra.Command, args []string) error {
				if len(args) > 0 {
					return fmt.Errorf("%q is no shell; choose from bash, zsh, fish and powershell", strings.Join(args, " "))
				}
				return nil
			}
			command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
		}
	}
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		invalid, isInvalid := errors.AsType[*pflag.InvalidValueError](err)
		if isInvalid && errors.Is(err, strconv.ErrSyntax) && invalid.GetFlag().Value.Type() == "int" {
			return fmt.Errorf("--%s: %q is not a whole number; write one in digits, such as 4", invalid.GetFlag().Name, invalid.GetValue())
		}
		return err
	})
}
