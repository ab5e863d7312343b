package main

import (
	"flag"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/xrash/smetrics"
)

// option is one row of a table of flags.
type option struct {
	name     string
	value    string // what help calls its value; empty for a switch
	optional bool   // the value may be left out, so it must follow an "="
	env      string // the variable that gives its default
	usage    string
	set      func(s *settings, value string) error
}

func (c command) options() iter.Seq[*option] {
	return func(yield func(*option) bool) {
		for _, table := range c.flags {
			for i := range table {
				if !yield(&table[i]) {
					return
				}
			}
		}
	}
}

func (o *option) dashed() string {
	if len(o.name) == 1 {
		return "-" + o.name
	}
	return "--" + o.name
}

// spelling returns the flag as help and the manual show it.
func (o *option) spelling() string {
	switch {
	case o.value == "":
		return o.dashed()
	case len(o.name) == 1:
		return o.dashed() + " " + o.value
	case o.optional:
		return o.dashed() + "[=" + o.value + "]"
	}
	return o.dashed() + "=" + o.value
}

// bind adds the flag to a set, and stores the default that its variable gives.
func (o *option) bind(set *flag.FlagSet, s *settings) error {
	store := func(value string) error { return o.set(s, value) }
	if o.value == "" {
		set.BoolFunc(o.name, o.usage, store)
	} else {
		set.Func(o.name, o.usage, store)
	}
	value := os.Getenv(o.env)
	if value == "" {
		return nil
	}
	err := store(value)
	if err != nil {
		return fmt.Errorf("invalid value %q for %s: %w", value, o.env, err)
	}
	return nil
}

// parse stores what the flags say. For -h or --help it returns [flag.ErrHelp].
func (c command) parse(flags []string, s *settings) error {
	set := flag.NewFlagSet(c.name, flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.Usage = func() {}
	for o := range c.options() {
		err := o.bind(set, s)
		if err != nil {
			return err
		}
	}
	if c.name == "" {
		set.BoolVar(&s.showVersion, "version", false, "")
		set.BoolVar(&s.showVersion, "v", false, "")
	}
	return set.Parse(flags)
}

// splitArgs finds the command, and parts its inputs from its flags. Those may stand anywhere, and package flag stops
// at the first input. It gives a flag whose value is left out its "=".
func splitArgs(all []command, args []string) (chosen command, flags, inputs []string) {
	chosen = all[0]
	for at := 0; at < len(args); at++ {
		arg := args[at]
		if arg == "--" {
			inputs = append(inputs, args[at+1:]...)
			break
		}
		if len(arg) < 2 || arg[0] != '-' {
			named := slices.IndexFunc(all, func(c command) bool { return c.name == arg })
			if named > 0 && chosen.name == "" && len(inputs) == 0 {
				chosen = all[named]
			} else {
				inputs = append(inputs, arg)
			}
			continue
		}
		o := findOption(all, strings.TrimLeft(arg, "-"))
		switch {
		case o != nil && o.optional:
			flags = append(flags, arg+"=")
		case o != nil && o.value != "" && at+1 < len(args):
			at++
			flags = append(flags, arg+"="+args[at])
		default:
			flags = append(flags, arg)
		}
	}
	return chosen, flags, inputs
}

func findOption(all []command, name string) *option {
	for _, c := range all {
		for o := range c.options() {
			if o.name == name {
				return o
			}
		}
	}
	return nil
}

func (c command) usageError(err error) error {
	hint := c.invocation() + " --help lists the flags"
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		return badUsage("%v", err).Hint("%s", hint)
	}
	similar := c.nearestFlag(name)
	if similar != "" {
		hint = "the nearest is " + similar + "; " + hint
	}
	return badUsage("Unknown command line argument '-%s'", name).Hint("%s", hint)
}

// nearestFlag returns the flag whose name is most like a misspelled one, or "" if none is like it at all.
func (c command) nearestFlag(name string) string {
	const boostThreshold, prefixLength = 0.7, 4 // the usual parameters of the measure
	nearest, best := "", 0.0
	for _, other := range c.flagNames() {
		likeness := smetrics.JaroWinkler(strings.TrimLeft(other, "-"), name, boostThreshold, prefixLength)
		if likeness > best {
			nearest, best = other, likeness
		}
	}
	return nearest
}

// flagNames returns the command's flags, with their dashes.
func (c command) flagNames() []string {
	var names []string
	for o := range c.options() {
		names = append(names, o.dashed())
	}
	if c.name == "" {
		names = append(names, "--version")
	}
	return append(names, "--help")
}
