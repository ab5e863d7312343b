// Llspv translates LLVM IR to SPIR-V and back. It takes llvm-spirv's flags;
// docs/reference/cli.md lists them all.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/urfave/cli/v2"

	"github.com/llspv/llspv/reverse"
)

// version is stamped in by the release build.
var version string

// command is one thing that the program does. The first of commands has no name, and runs when none is named.
type command struct {
	name, inputs, summary string
	details               func() string // the rest of its help
	flags                 [][]option
	run                   func(ctx context.Context, s *settings) error
	trouble               exitStatus // for an error
}

func commands() []command {
	return []command{translateCommand(), roundtripCommand(), diffCommand(), optCommand(), completionCommand()}
}

// exitStatus, as an error, ends the program with nothing more to say.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprint("exit status ", int(e)) }

func main() {
	os.Exit(int(run(watchInterrupts(), os.Args)))
}

func run(ctx context.Context, args []string) exitStatus {
	all := commands()
	expanded, err := expandResponseFiles(all, args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, errorText(err))
		chosen, _, _ := splitArgs(all, args[1:])
		return chosen.trouble
	}
	chosen, flags, inputs := splitArgs(all, expanded)
	prepareHeap(inputs)
	s := newSettings(args[0], inputs)
	cli.VersionPrinter = func(*cli.Context) { fmt.Print(versionText(s.Reverse.LLVMVersion)) }
	err = newApp(all, s).RunContext(ctx, append([]string{"llspv"}, flags...))
	if ctx.Err() != nil {
		select {} // the interrupt ends the program
	}
	if err == nil {
		return 0
	}
	status, ok := errors.AsType[exitStatus](err)
	if ok {
		return status
	}
	fmt.Fprintln(os.Stderr, errorText(err))
	return chosen.trouble
}

func newApp(all []command, s *settings) *cli.App {
	root := all[0].forCLI(s)
	app := &cli.App{
		Name: "llspv", Version: buildVersion(), Usage: root.Usage, UsageText: root.UsageText,
		Description: root.Description,
		Flags:       root.Flags, Action: root.Action, OnUsageError: root.OnUsageError,
		EnableBashCompletion: true, HideHelpCommand: true,
		ExitErrHandler: func(*cli.Context, error) {}, // run chooses the status
	}
	for _, c := range all[1:] {
		app.Commands = append(app.Commands, c.forCLI(s))
	}
	return app
}

func (c command) forCLI(s *settings) *cli.Command {
	var flags []cli.Flag
	for o := range c.options() {
		flags = append(flags, &boundOption{o, s})
	}
	return &cli.Command{
		Name: c.name, Usage: c.summary, UsageText: c.invocation() + " " + c.inputs, Description: c.details(),
		Flags: flags, HideHelpCommand: true,
		Action: func(cliContext *cli.Context) error {
			s.Finish()
			return c.run(cliContext.Context, s)
		},
		OnUsageError: func(_ *cli.Context, err error, _ bool) error { return c.usageError(err, flags) },
	}
}

func (c command) invocation() string {
	if c.name == "" {
		return "llspv"
	}
	return "llspv " + c.name
}

// versionText also names a release of LLVM, in the line of llvm-spirv's that build scripts look for.
func versionText(release int) string {
	const firstToStartAtMinorOne = 18
	if release == 0 {
		_, release = reverse.LLVMVersions()
	}
	minor := 0
	if release >= firstToStartAtMinorOne {
		minor = 1
	}
	return fmt.Sprintf("llspv version %s\n  LLVM version %d.%d.0\n", buildVersion(), release, minor)
}

func buildVersion() string {
	if version != "" {
		return version
	}
	info, ok := debug.ReadBuildInfo()
	if ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
