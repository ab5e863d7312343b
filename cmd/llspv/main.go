// Llspv translates LLVM IR to SPIR-V and back. It takes llvm-spirv's flags;
// docs/reference/cli.md lists them all.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
)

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
	if args[len(args)-1] == askForCompletions {
		fmt.Print(completions(all, args[1:len(args)-1]))
		return 0
	}
	expanded, err := expandResponseFiles(all, args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, errorText(err))
		chosen, _, _ := splitArgs(all, args[1:])
		return chosen.trouble
	}
	chosen, flags, inputs := splitArgs(all, expanded)
	prepareHeap(inputs)
	s := newSettings(args[0], inputs)
	err = chosen.start(ctx, flags, s)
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

// start reads the flags, and runs the command unless they ask only about the program.
func (c command) start(ctx context.Context, flags []string, s *settings) error {
	err := c.parse(flags, s)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return writeOutput(standardStream, []byte(c.help()))
	case err != nil:
		return c.usageError(err)
	case s.showVersion:
		return writeOutput(standardStream, []byte(versionText(s.Reverse.LLVMVersion)))
	}
	s.Finish()
	return c.run(ctx, s)
}

func (c command) invocation() string {
	if c.name == "" {
		return "llspv"
	}
	return "llspv " + c.name
}
