package validate

import (
	"strings"

	"github.com/llspv/llspv/spvbin"
)

// place is a set of sorts of target. A target may be of several.
type place uint16

const (
	globalVariable place = 1 << iota
	localVariable
	stageVariable // an input or an output
	resource      // a variable that the host binds
	pointerParameter
	parameter
	function
	pointer // any value of a pointer type
	value   // any result but a function, a type or a label
	structType
	arrayType
	specConstant

	memoryObject = globalVariable | localVariable | pointerParameter
	anywhere     = ^place(0)
	nowhere      = place(0)
)

var placeNames = [...]string{
	"a global variable", "a local variable", "an input or output variable", "a resource", "a pointer parameter",
	"a parameter", "a function", "a pointer", "a value", "a struct type", "an array or pointer type",
	"a scalar specialization constant",
}

func (p place) String() string {
	var names []string
	for i, name := range placeNames {
		if p&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// placeFor returns what a decoration may decorate. Vendors' decorations with no row may decorate anything.
func placeFor(d spvbin.Decoration) place {
	switch d {
	case spvbin.DecorationSpecId:
		return specConstant
	case spvbin.DecorationBlock, spvbin.DecorationBufferBlock, spvbin.DecorationGLSLShared, spvbin.DecorationGLSLPacked,
		spvbin.DecorationCPacked:
		return structType
	case spvbin.DecorationArrayStride, spvbin.DecorationArrayStrideIdEXT, spvbin.DecorationUTFEncodedKHR:
		return arrayType
	case spvbin.DecorationRowMajor, spvbin.DecorationColMajor, spvbin.DecorationMatrixStride,
		spvbin.DecorationOffsetIdEXT, spvbin.DecorationMemberOffsetNV:
		return nowhere // but members
	case spvbin.DecorationBuiltIn, spvbin.DecorationNoPerspective, spvbin.DecorationFlat, spvbin.DecorationPatch,
		spvbin.DecorationCentroid, spvbin.DecorationSample, spvbin.DecorationInvariant, spvbin.DecorationStream,
		spvbin.DecorationLocation, spvbin.DecorationComponent, spvbin.DecorationIndex, spvbin.DecorationXfbBuffer,
		spvbin.DecorationXfbStride, spvbin.DecorationPerPrimitiveEXT, spvbin.DecorationPerVertexKHR,
		spvbin.DecorationOffset:
		return stageVariable
	case spvbin.DecorationBinding, spvbin.DecorationDescriptorSet, spvbin.DecorationInputAttachmentIndex,
		spvbin.DecorationCounterBuffer:
		return resource
	case spvbin.DecorationRestrict, spvbin.DecorationAliased, spvbin.DecorationVolatile, spvbin.DecorationCoherent,
		spvbin.DecorationNonWritable, spvbin.DecorationNonReadable, spvbin.DecorationRestrictPointer,
		spvbin.DecorationAliasedPointer:
		return memoryObject
	case spvbin.DecorationConstant:
		return globalVariable
	case spvbin.DecorationLinkageAttributes:
		return globalVariable | function
	case spvbin.DecorationFuncParamAttr:
		return parameter | function
	case spvbin.DecorationAlignment, spvbin.DecorationAlignmentId, spvbin.DecorationMaxByteOffset,
		spvbin.DecorationMaxByteOffsetId:
		return pointer
	case spvbin.DecorationUniform, spvbin.DecorationUniformId, spvbin.DecorationNonUniform,
		spvbin.DecorationNoContraction:
		return value
	default:
		return anywhere
	}
}

// placeOf returns the sorts that a target is of.
func (c *checker) placeOf(target spvbin.Inst) place {
	var found place
	switch c.TypeOf(target).Op {
	case spvbin.OpTypePointer, spvbin.OpTypeUntypedPointerKHR:
		found = pointer | value
	case spvbin.OpNop, spvbin.OpTypeVoid:
	default:
		found = value
	}
	switch target.Op {
	case spvbin.OpFunction:
		return function
	case spvbin.OpFunctionParameter:
		if found&pointer != 0 {
			found |= pointerParameter
		}
		return found | parameter
	case spvbin.OpVariable, spvbin.OpUntypedVariableKHR:
		return found | placeOfVariable(spvbin.StorageClass(target.Operands[2]), c.isShader())
	case spvbin.OpSpecConstant, spvbin.OpSpecConstantTrue, spvbin.OpSpecConstantFalse:
		return found | specConstant
	case spvbin.OpTypeStruct:
		return structType
	case spvbin.OpTypeArray, spvbin.OpTypeRuntimeArray, spvbin.OpTypePointer:
		return arrayType
	default:
		return found
	}
}

func placeOfVariable(class spvbin.StorageClass, shader bool) place {
	switch class {
	case spvbin.StorageClassFunction:
		return localVariable
	case spvbin.StorageClassInput, spvbin.StorageClassOutput, spvbin.StorageClassRayPayloadKHR,
		spvbin.StorageClassIncomingRayPayloadKHR, spvbin.StorageClassCallableDataKHR,
		spvbin.StorageClassIncomingCallableDataKHR, spvbin.StorageClassHitAttributeKHR:
		return globalVariable | stageVariable
	case spvbin.StorageClassUniformConstant, spvbin.StorageClassUniform, spvbin.StorageClassStorageBuffer:
		if shader {
			return globalVariable | resource
		}
	}
	return globalVariable
}
