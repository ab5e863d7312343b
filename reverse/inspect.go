package reverse

import (
	"context"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/irfile/release"
	"github.com/llspv/llspv/internal/spirv/index"
	"github.com/llspv/llspv/internal/spirv/validate"
	"github.com/llspv/llspv/internal/spirv/variants"
	"github.com/llspv/llspv/spvbin"
)

// LLVMVersions returns the range of the releases of LLVM that IR can be written for.
func LLVMVersions() (oldest, newest int) { return int(release.First), int(release.Last) }

// Decode is [spvbin.Decode], whose error for a file of another kind says what that is, and what to do with it.
func Decode(input []byte) (*spvbin.Module, error) { return decode(input, spvbin.Decode) }

func decode(input []byte, read func([]byte) (*spvbin.Module, error)) (_ *spvbin.Module, err error) {
	defer diag.Source{}.Guard(&err)
	if spvbin.IsBinary(input) || spvbin.IsText(input) {
		return read(input)
	}
	what, hint := irfile.Identify(input)
	if what == "" {
		return nil, diag.New(0, diagnostic.NotSPIRV, "the input is not SPIR-V").
			Hint("give SPIR-V as a binary, or as the text that -spirv-text writes")
	}
	return nil, diag.New(0, diagnostic.NotSPIRV, "the input is %s, not SPIR-V", what).Hint("%s", hint)
}

// Check makes the checks of llspv -to-text, and is no full validation. It refuses a module whose version or
// extensions the options rule out, a kernel with a shader's instruction, and some vendors' instructions with the wrong
// operands. Of the options it reads Name, MaxVersion and DisabledExtensions.
func Check(ctx context.Context, m *spvbin.Module, opts Options) (err error) {
	defer diag.Source{Name: opts.Name}.Guard(&err)
	diag.Check(validate.Accept(m, opts.MaxVersion, opts.DisabledExtensions))
	diag.Check(validate.NoShaderInKernels(m))
	return validate.Operands(ctx, m)
}

// Device is what SPV_INTEL_function_variants can ask of a device. An empty field matches anything.
type Device struct {
	Category, Family, Architecture, Target []uint32 // each has at most one number
	Features, Capabilities                 []uint32
}

// Specialize returns the module that has only the function variants for one device, which [Translate] takes.
// It does not change m.
func Specialize(ctx context.Context, m *spvbin.Module, device Device) (_ *spvbin.Module, err error) {
	defer diag.Source{}.Guard(&err)
	x, err := index.New(ctx, m)
	diag.Check(err)
	return variants.Specialize(x, variants.Device(device))
}
