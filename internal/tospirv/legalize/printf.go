package legalize

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// OpenCL's printf wants its format, and what it prints with %s, as literals in constant memory.
// HIP, SYCL and C keep strings elsewhere, and may choose among them at run time.
var PrintfStrings = Pass{
	name: "printf",
	doc:  "give printf copies of its strings in constant memory",
	enabled: func(env *target.Env) bool {
		return emulatesForKernels(env) && !env.Allows(spvbin.ExtEXTRelaxedPrintfStringAddressSpace)
	},
	when:   &misplacedFormat,
	module: lowerPrintf,
}

var misplacedFormat = trigger{
	ops:   []ir.Op{ir.Call},
	wants: func(_ *Context, in *ir.Value) bool { return hasMisplacedFormat(in) },
}

// hasMisplacedFormat reports whether in calls printf with a format outside constant memory.
func hasMisplacedFormat(in *ir.Value) bool {
	op, _ := spvop.Resolve(in.Callee())
	return op == spvop.CL(spvbin.CLPrintf) && len(in.Args) > 1 && in.Args[1].Type.IsPointer() &&
		in.Args[1].Type.Space != ir.ConstantSpace
}

// literal is a string that a pointer may lead to.
type literal struct {
	address *ir.Value // a constant
	text    string    // without its final zero
}

// stringMover is the state of the pass.
type stringMover struct {
	*Context

	origins   *originFinder
	literals  map[use][]literal    // what an argument of printf may be, if that is known
	copies    map[string]*ir.Value // in constant memory, by their text
	originals map[*ir.Global]bool  // the variables that the copies may have made needless
}

func lowerPrintf(c *Context) {
	s := &stringMover{
		Context: c, literals: map[use][]literal{}, copies: map[string]*ir.Value{}, originals: map[*ir.Global]bool{},
	}
	c.forEachWanted(&misplacedFormat, func(f *ir.Func) {
		if s.origins == nil {
			s.origins = c.newOriginFinder()
		}
		// All searches come first, since a function cannot be read while it is being rewritten.
		for in := range f.Insts() {
			if hasMisplacedFormat(in) {
				s.findLiterals(f, in)
			}
		}
	})
	c.forEachWanted(&misplacedFormat, func(f *ir.Func) {
		c.expandWanted(f, &misplacedFormat, func(b builder, in *ir.Value) *ir.Value {
			return s.printOneOf(b, in, s.literals[use{in, 1}])
		})
		c.Rewrote(f)
	})
	c.removeUnused(s.originals)
}

// findLiterals notes the strings that each pointer of a call may lead to, where they are all known.
func (s *stringMover) findLiterals(f *ir.Func, call *ir.Value) {
	for i := 1; i < len(call.Args); i++ {
		if call.Args[i].Type.IsPointer() {
			s.literals[use{call, i}] = s.literalsOf(f, call.Args[i])
		}
	}
	if s.literals[use{call, 1}] == nil {
		s.At(call)
		s.RefuseAs(diagnostic.PrintfFormat,
			"pass a string literal, or --spirv-ext=+SPV_EXT_relaxed_printf_string_address_space",
			"the format of this printf is not in constant memory, and may be other than a constant of this module")
	}
}

func (s *stringMover) literalsOf(f *ir.Func, pointer *ir.Value) []literal {
	origins, known := s.origins.originsOf(f, pointer)
	if !known {
		return nil
	}
	var literals []literal
	for _, origin := range origins {
		g, offset := s.constantAddress(origin)
		if g == nil || g.Op != ir.GlobalVar || !hasFinalValue(g) {
			return nil
		}
		text, isText := s.textAt(g.Init, offset)
		if !isText {
			return nil
		}
		s.originals[g] = true
		literals = append(literals, literal{origin, text})
	}
	return literals
}

// textAt returns the string that starts at an offset in a constant.
func (c *Context) textAt(v *ir.Value, offset int64) (string, bool) {
	if offset < 0 || uint64(offset) >= c.Layout().Size(v.Type) {
		return "", false
	}
	if v.IsZero() {
		return "", true
	}
	if v.Op == ir.ConstData {
		text, _, ends := strings.Cut(v.Data()[offset:], "\x00")
		return text, ends
	}
	if v.Op != ir.ConstAggregate {
		return "", false
	}
	for i, member := range slices.Backward(v.Args) {
		start := int64(c.memberOffset(v.Type, i))
		if start <= offset {
			return c.textAt(member, offset-start)
		}
	}
	return "", false
}

// printOneOf gives each format its own call, since drivers read it when they compile the kernel.
func (s *stringMover) printOneOf(b builder, call *ir.Value, formats []literal) *ir.Value {
	if len(formats) == 1 {
		return s.print(b, call, formats[0].text)
	}
	return b.branch(b.pointsTo(call.Args[1], formats[0]),
		func() *ir.Value { return s.print(b, call, formats[0].text) },
		func() *ir.Value { return s.printOneOf(b, call, formats[1:]) })
}

func (b builder) pointsTo(pointer *ir.Value, l literal) *ir.Value {
	address := l.address
	if address.Type.Space != pointer.Type.Space {
		address = b.Expr(ir.Value{Op: ir.AddrSpaceCast, Type: pointer.Type, Args: []*ir.Value{address}})
	}
	return b.Compare(ir.EQ, pointer, address)
}

// conversion matches a specification in a format: what precedes its length, its length and its letter.
var conversion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(%[-+ #0]*[0-9*]*(?:\.[0-9*]*)?(?:v[0-9]+)?)([hljztL]*)([a-zA-Z%])`)
})

func (s *stringMover) print(b builder, call *ir.Value, format string) *ir.Value {
	args := slices.Clone(call.CallArgs())
	next := 1
	format = conversion().ReplaceAllStringFunc(format, func(whole string) string {
		parts := conversion().FindStringSubmatch(whole)
		start, length, letter := parts[1], parts[2], parts[3]
		if strings.Contains(start, "*") {
			s.RefuseAs(diagnostic.PrintfFormat,
				"write the width or precision in the format", "OpenCL's printf has no %s", whole)
		}
		if letter == "%" || next >= len(args) {
			return whole
		}
		literals := s.literals[use{call, next + 1}]
		if letter == "s" && literals != nil {
			args[next] = s.copyOfOne(b, args[next], literals)
		}
		if length == "ll" || length == "j" || length == "z" || length == "t" { // C's names for what is long or int in OpenCL
			length = pick(args[next].Type.IsInt(64), "l", "")
		}
		next++
		return start + length + letter
	})
	args[0] = s.copyOf(format)
	return spvop.Emit(b.Builder, spvop.CL(spvbin.CLPrintf), call.Type, args...)
}

// copyOfOne returns the copy of the literal that a pointer leads to.
func (s *stringMover) copyOfOne(b builder, pointer *ir.Value, literals []literal) *ir.Value {
	chosen := s.copyOf(literals[0].text)
	for _, l := range literals[1:] {
		chosen = b.Select(b.pointsTo(pointer, l), s.copyOf(l.text), chosen)
	}
	return chosen
}

func (s *stringMover) copyOf(text string) *ir.Value {
	if s.copies[text] == nil {
		t := s.Array(s.I8, uint64(len(text)+1))
		g := s.NewGlobal(ir.GlobalVar, ".str", t, ir.ConstantSpace)
		g.Init, g.Constant, g.Linkage, g.UnnamedAddr = s.Data(t, text+"\x00"), true, ir.Private, ir.GloballyUnnamed
		g.Type, g.Pos = g.Type.Plain(), s.Pos
		s.Typed = false
		s.copies[text] = &g.Value
	}
	return s.copies[text]
}
