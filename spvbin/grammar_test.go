package spvbin_test

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/llspv/llspv/internal/testing/judge"
	"github.com/llspv/llspv/spvbin"
)

func TestEveryNameLeadsBack(t *testing.T) {
	for number := range math.MaxUint16 {
		op := spvbin.Op(number)
		info := op.Info()
		if info != nil {
			for _, name := range append([]string{info.Name}, info.Aliases...) {
				found, _ := spvbin.LookupOp(name)
				if found != op {
					t.Errorf("%s leads to %s", name, found)
				}
			}
		}
	}
	for _, ext := range spvbin.Extensions() {
		found, _ := spvbin.LookupExtension(ext.String())
		if found != ext {
			t.Errorf("%s leads to %s", ext, found)
		}
	}
}

// The supplement's numbers are not in the Khronos grammar, so llvm-spirv is their judge.
func TestVendorCapabilitiesAreThoseOfLLVMSPIRV(t *testing.T) {
	for _, name := range []string{
		"AtomicBFloat16AddINTEL", "AtomicBFloat16MinMaxINTEL", "BFloat16ArithmeticINTEL", "ComplexFloatMulDivINTEL",
		"CooperativeMatrixCheckedInstructionsINTEL", "CooperativeMatrixInvocationInstructionsINTEL",
		"CooperativeMatrixPrefetchINTEL",
		"GlobalVariableDecorationsINTEL", "HWThreadQueryINTEL", "JointMatrixBF16ComponentTypeINTEL",
		"JointMatrixTF32ComponentTypeINTEL",
		"JointMatrixINTEL", "JointMatrixPackedInt2ComponentTypeINTEL", "JointMatrixPackedInt4ComponentTypeINTEL",
		"PredicatedIOINTEL", "SubgroupRequirementsINTEL", "TokenTypeINTEL",
	} {
		theirs := mustDecode(t, llvmSPIRV(t, "-to-binary",
			[]byte("119734787 65536 0 1 0\n2 Capability "+name+"\n3 MemoryModel 2 2\n")))
		ours := spvbin.KindCapability.Lookup(name).Value
		if !slices.Contains(theirs.Words, ours) {
			t.Errorf("%s is %d, which is not in %v", name, ours, theirs.Words)
		}
	}
}

func TestVendorOpcodesAreThoseOfLLVMSPIRV(t *testing.T) {
	text := []byte(`119734787 65536 0 99 0
2 Capability Kernel
3 MemoryModel 2 2
3 TypeFloat 1 32
2 TypeVoid 2
4 TypeInt 8 32 0
4 Constant 8 3 1
4 TypeVector 9 1 2
3 ConstantNull 9 10
3 TypeFunction 4 2
2 TypeTokenINTEL 30
8 TypeJointMatrixINTEL 31 1 3 3 3 3 3
5 Function 2 5 0 4
2 Label 6
5 ComplexFMulINTEL 9 20 10 10
5 ComplexFDivINTEL 9 21 10 10
7 JointMatrixLoadINTEL 31 22 3 3 3 3
6 JointMatrixStoreINTEL 3 22 3 3 3
7 JointMatrixMadINTEL 31 23 22 22 22 3
7 JointMatrixSUMadINTEL 31 24 22 22 22 3
7 JointMatrixUSMadINTEL 31 25 22 22 22 3
7 JointMatrixUUMadINTEL 31 26 22 22 22 3
4 JointMatrixWorkItemLengthINTEL 8 27 22
5 JointMatrixGetElementCoordINTEL 9 28 22 3
1 Return
1 FunctionEnd
`)
	vendors := func(data []byte) (ops []spvbin.Op) {
		for in := range mustDecode(t, data).Insts() {
			if in.Op >= spvbin.OpTypeTokenINTEL {
				ops = append(ops, in.Op)
			}
		}
		return ops
	}
	ours, theirs := vendors(text), vendors(llvmSPIRV(t, "-to-binary", text))
	if len(ours) != 12 || !slices.Equal(ours, theirs) {
		t.Errorf("got %d, want %d", ours, theirs)
	}
}

func TestNewestEnumerantsAreThoseOfSPIRVAs(t *testing.T) {
	const source = "OpCapability Float4EXT\nOpCapability RoundedDivideSqrtINTEL\n%fp4 = OpTypeFloat 4 Float4E2M1EXT\n" +
		"%2 = OpPredicatedLoadINTEL %fp4 %3 %4 %5 Aligned 4\nOpPredicatedStoreINTEL %3 %2 %4\n"
	got := mustDecode(t, judge.Run(t, []byte(source), "spirv-as", "-", "-o", "-")).Disassemble()
	if string(got) != source {
		t.Errorf("got\n%s", got)
	}
}

func TestTablesAreCurrent(t *testing.T) {
	grammar, folder := judge.File(t, "spirv-headers/include/spirv/unified1"), t.TempDir()
	generator := filepath.Join(folder, "gen.exe")
	output, err := exec.CommandContext(t.Context(), "go", "build",
		"-o", generator, "./internal/gen").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	command := exec.CommandContext(t.Context(), generator)
	command.Dir, command.Env = folder, append(os.Environ(), "SPIRV_GRAMMAR="+grammar)
	output, err = command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, name := range []string{"constants_gen.go", "tables_gen.go"} {
		committed, _ := os.ReadFile(name)
		made, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil || !bytes.Equal(made, committed) {
			t.Errorf("%s is out of date (%v); run go generate ./spvbin", name, err)
		}
	}
}
