package cli

import "github.com/spf13/cobra"

func (a *app) stressCommands() []*cobra.Command { return nil }
