// Package options has the flags that the command and the C library share, and the settings that they make.
//
// A flag is a row in a table. After the last one is set, [Settings.Finish] settles what depends on several.
package options

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/forward"
	"github.com/llspv/llspv/reverse"
	"github.com/llspv/llspv/spvbin"
)

// Settings is what the flags ask for.
type Settings struct {
	Forward forward.Options
	Reverse reverse.Options // its LLVMVersion and Text serve all IR that is written

	SPIRVText, Disassemble bool   // the form of SPIR-V that is written
	SpecConstants          string // as --spec-const has them
	Verify                 bool
	Budget                 int

	choseHandles   bool            // else the release chooses their form
	extensionEdits []extensionEdit // in order; they wait for the release, which says what "all" is
}

// Finish completes the options of the translations. It is called once.
func (s *Settings) Finish() {
	s.Forward.DriverLLVMVersion = s.Reverse.LLVMVersion
	s.Reverse.DriverLLVMVersion = s.Reverse.LLVMVersion
	if !s.choseHandles {
		s.Reverse.HandlePointers = reverse.DriverWantsHandlePointers(s.Reverse.LLVMVersion)
	}
	s.applyExtensionEdits()
	s.allowImpliedExtension()
}

// Encode returns a module in the form that the flags choose.
func (s *Settings) Encode(m *spvbin.Module) []byte {
	switch {
	case s.Disassemble:
		return m.Disassemble()
	case s.SPIRVText:
		return m.Text()
	}
	return m.Binary()
}

// Flag is one row of a table of flags.
type Flag struct {
	Name     string
	Value    string // what help calls its value; empty for a switch
	Optional bool   // the value may be left out, so it must follow an "="
	Env      string // the variable that gives its default in the command
	Usage    string
	Set      func(s *Settings, value string) error
}

// RoundTripFlags are those that shape either half of a round trip.
func RoundTripFlags() []Flag {
	return slices.Concat(TargetFlags(), ForwardFlags(), ReverseFlags(), TwoWayFlags())
}

// TranslatorFlags are all the flags of this package.
func TranslatorFlags() []Flag {
	return slices.Concat(TextFlags(), TranslationFlags(), BudgetFlags(), RoundTripFlags(), PeerOnlyFlags())
}

// Parse reads arguments that are all flags of a table, spelled as for the command, and finishes the settings.
func Parse(table []Flag, args []string) (*Settings, error) {
	const hint = "docs/reference/c-library.md says which flags each function takes"
	s := &Settings{}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		name, value, hasValue := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(arg, "-"), "-"), "=")
		at := slices.IndexFunc(table, func(f Flag) bool { return f.Name == name })
		if at < 0 || !strings.HasPrefix(arg, "-") {
			return nil, BadFlag(hint, "%q is not a flag that can be given here", arg)
		}
		flag := &table[at]
		switch {
		case hasValue || flag.Optional:
		case flag.Value == "":
			value = "true"
		case len(args) == 0:
			return nil, BadFlag("give it as "+arg+"="+flag.Value, "%s needs a value", arg)
		default:
			value, args = args[0], args[1:]
		}
		err := flag.Set(s, value)
		if err != nil {
			return nil, BadFlag(err.Error(), "%q is no value for --%s", value, name)
		}
	}
	s.Finish()
	return s, nil
}

// BadFlag returns the error for a flag that is wrong.
func BadFlag(hint, format string, args ...any) error {
	return &diagnostic.Error{
		Kind: diagnostic.BadOption, Code: diagnostic.WrongOption, Offset: -1,
		Cause: fmt.Sprintf(format, args...), Hint: hint,
	}
}

// ParseRelease reads the number of a release of LLVM.
func ParseRelease(text string) (int, error) {
	oldest, newest := reverse.LLVMVersions()
	n, err := strconv.Atoi(text)
	if err != nil || n < oldest || n > newest {
		return 0, fmt.Errorf("choose a release from %d to %d", oldest, newest)
	}
	return n, nil
}

// Toggle returns the setter of a switch, which may also be given as =true or =false.
func Toggle[S any](store func(s *S, on bool)) func(*S, string) error {
	return func(s *S, value string) error {
		on, err := strconv.ParseBool(value)
		if err != nil {
			return errors.New("choose true or false")
		}
		store(s, on)
		return nil
	}
}

// Text returns the setter of a flag that takes any value.
func Text[S any](store func(s *S, value string)) func(*S, string) error {
	return func(s *S, value string) error {
		store(s, value)
		return nil
	}
}

// choice returns the row of a flag that takes one of some names, apart by "|". It stores the name's index.
func choice(name, names, usage string, store func(s *Settings, index uint8)) Flag {
	return Flag{Name: name, Value: names, Usage: usage, Set: func(s *Settings, value string) error {
		index := slices.Index(strings.Split(names, "|"), value)
		if index < 0 {
			return fmt.Errorf("choose one of %s", strings.ReplaceAll(names, "|", ", "))
		}
		store(s, uint8(index))
		return nil
	}}
}
