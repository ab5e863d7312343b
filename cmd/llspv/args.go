package main

import (
	"flag"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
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

// spelling returns the flag as help and the manual show it.
func (o *option) spelling() string {
	switch {
	case len(o.name) == 1:
		return strings.TrimSpace("-" + o.name + " " + o.value)
	case o.value == "":
		return "--" + o.name
	case o.optional:
		return "--" + o.name + "[=" + o.value + "]"
	}
	return "--" + o.name + "=" + o.value
}

// boundOption is an option as a [cli.Flag] that writes to the settings.
type boundOption struct {
	*option

	settings *settings
}

func (b *boundOption) Apply(set *flag.FlagSet) error {
	store := func(value string) error { return b.set(b.settings, value) }
	if b.value == "" {
		set.BoolFunc(b.name, b.usage, store)
	} else {
		set.Func(b.name, b.usage, store)
	}
	if value := os.Getenv(b.env); value != "" {
		err := store(value)
		if err != nil {
			return fmt.Errorf("invalid value %q for %s: %w", value, b.env, err)
		}
	}
	return nil
}

func (b *boundOption) String() string {
	text := b.spelling() + "\n" + b.usage
	if b.env != "" {
		text += " [$" + b.env + "]"
	}
	return text
}

func (b *boundOption) Names() []string        { return []string{b.name} }
func (b *boundOption) IsSet() bool            { return false }
func (b *boundOption) IsVisible() bool        { return true }
func (b *boundOption) TakesValue() bool       { return b.value != "" }
func (b *boundOption) GetUsage() string       { return b.usage }
func (b *boundOption) GetValue() string       { return "" }
func (b *boundOption) GetDefaultText() string { return "" }
func (b *boundOption) GetEnvVars() []string   { return nil }

// splitArgs parts the inputs from the flags, which may stand anywhere, since
// urfave/cli stops at the first input. It gives a flag whose value is left out
// its "=", and puts the name of the chosen command ahead of the flags.
func splitArgs(all []command, args []string) (chosen command, flags, inputs []string) {
	if len(args) > 0 && args[len(args)-1] == "--generate-bash-completion" {
		return all[0], args, nil
	}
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
				chosen, flags = all[named], slices.Insert(flags, 0, arg)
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

func (c command) usageError(err error, flags []cli.Flag) error {
	hint := c.invocation() + " --help lists the flags"
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		return badUsage("%v", err).Hint("%s", hint)
	}
	similar := cli.SuggestFlag(flags, name, false)
	if similar != "" {
		hint = "the nearest is " + similar + "; " + hint
	}
	return badUsage("Unknown command line argument '-%s'", name).Hint("%s", hint)
}
