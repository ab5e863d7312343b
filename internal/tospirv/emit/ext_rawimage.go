package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// rawImages has the hook of SPV_EXT_image_raw10_raw12.
func rawImages() extension {
	return extension{only: spvbin.ExtEXTImageRaw10Raw12, function: (*functionWriter).needRawImages}
}

// needRawImages declares SPV_EXT_image_raw10_raw12 for a function that compares an image's
// format with one of those two. Without the extension the comparison is still right, since no image has them.
func (e *functionWriter) needRawImages(_ word, f *ir.Func) {
	const ext = spvbin.ExtEXTImageRaw10Raw12
	if !slices.Contains(e.Capabilities, spvbin.CapabilityImageBasic) {
		return
	}
	for in := range f.Insts() {
		if (in.Op == ir.ICmp || in.Op == ir.Switch) && slices.ContainsFunc(in.Args, isRawFormat) &&
			slices.ContainsFunc(in.Args[:2], isImageFormat) {
			e.NeedExtension(ext, "a test for the image format RAW10 or RAW12")
		}
	}
}

func isRawFormat(v *ir.Value) bool {
	const raw10, raw12 = 0x10e3, 0x10e4 // in OpenCL's numbering
	return v.Op == ir.ConstInt && (v.Bits() == raw10 || v.Bits() == raw12)
}

// isImageFormat reports whether v is what get_image_channel_data_type became.
func isImageFormat(v *ir.Value) bool {
	if v.Op != ir.Add {
		return false
	}
	op, _ := spvop.Resolve(v.Args[0].Callee())
	return op.Opcode == spvbin.OpImageQueryFormat
}
