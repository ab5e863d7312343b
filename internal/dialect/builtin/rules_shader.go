package builtin

import (
	"slices"

	"github.com/llspv/llspv/internal/dialect/target"
	"github.com/llspv/llspv/internal/dialect/vulkan"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

const (
	aScene    = want(spvbin.OpTypeAccelerationStructureKHR) << handleShift
	aRayQuery = pointsTo | want(spvbin.OpTypeRayQueryKHR)<<handleShift
	aTriple   = tFloat | w32 | n3
	whichHit  = aWord | isConst // the candidate or the committed one
)

// shaderRules are for the instructions that only shaders have. The passes for shaders know the stages of each.
var shaderRules = [...]rule[spvbin.Op]{
	{spvbin.OpKill, 0, wants{anything}, nil},
	{spvbin.OpTerminateInvocation, 0, wants{anything}, nil},
	{spvbin.OpDemoteToHelperInvocation, 0, wants{anything}, nil},
	{spvbin.OpIsHelperInvocationEXT, 0, wants{aBool}, nil},
	{spvbin.OpBeginInvocationInterlockEXT, spvbin.OpEndInvocationInterlockEXT, wants{anything}, nil},
	{spvbin.OpEmitMeshTasksEXT, spvbin.OpSetMeshOutputsEXT, wants{anything, aWord, aWord}, (*checker).meshTasks},

	{spvbin.OpTraceRayKHR, 0, wants{
		anything, aScene, aWord, aWord, aWord, aWord, aWord, aTriple, aFloat, aTriple, aFloat, pointsTo,
	}, (*checker).payload},
	{spvbin.OpExecuteCallableKHR, 0, wants{anything, aWord, pointsTo}, (*checker).payload},
	{spvbin.OpConvertUToAccelerationStructureKHR, 0, wants{aScene, tInt | w32 | w64 | n1 | n2}, nil},
	{spvbin.OpIgnoreIntersectionKHR, spvbin.OpTerminateRayKHR, wants{anything}, nil},
	{spvbin.OpReportIntersectionKHR, 0, wants{aBool, aFloat, aWord}, nil},

	{spvbin.OpRayQueryInitializeKHR, 0,
		wants{anything, aRayQuery, aScene, aWord, aWord, aTriple, aFloat, aTriple, aFloat}, nil},
	{spvbin.OpRayQueryTerminateKHR, spvbin.OpRayQueryConfirmIntersectionKHR, wants{anything, aRayQuery, aFloat}, nil},
	{spvbin.OpRayQueryProceedKHR, 0, wants{aBool, aRayQuery}, nil},
	{spvbin.OpRayQueryGetIntersectionTypeKHR, 0, wants{aWord, aRayQuery, whichHit}, nil},
	{spvbin.OpRayQueryGetIntersectionTriangleVertexPositionsKHR, 0, wants{tAggregate, aRayQuery, whichHit}, nil},
	{spvbin.OpRayQueryGetRayTMinKHR, 0, wants{aFloat, aRayQuery}, nil},
	{spvbin.OpRayQueryGetIntersectionTKHR, 0, wants{aFloat, aRayQuery, whichHit}, nil},
	{spvbin.OpRayQueryGetRayFlagsKHR, spvbin.OpRayQueryGetIntersectionPrimitiveIndexKHR,
		wants{aWord, aRayQuery, whichHit}, nil},
	{spvbin.OpRayQueryGetIntersectionBarycentricsKHR, 0, wants{tFloat | w32 | n2, aRayQuery, whichHit}, nil},
	{
		spvbin.OpRayQueryGetIntersectionFrontFaceKHR, spvbin.OpRayQueryGetIntersectionCandidateAABBOpaqueKHR,
		wants{aBool, aRayQuery, whichHit}, nil,
	},
	{
		spvbin.OpRayQueryGetIntersectionObjectRayDirectionKHR, spvbin.OpRayQueryGetWorldRayOriginKHR,
		wants{aTriple, aRayQuery, whichHit}, nil,
	},
	{
		spvbin.OpRayQueryGetIntersectionObjectToWorldKHR, spvbin.OpRayQueryGetIntersectionWorldToObjectKHR,
		wants{tAggregate, aRayQuery, whichHit}, nil,
	},
}

func (c *checker) meshTasks() {
	if len(c.args) > 2 {
		c.operand(2, aWord)
	}
	if len(c.args) > 3 {
		c.payload()
	}
}

// payload checks that the last operand is a variable that the shaders which the instruction starts can see.
func (c *checker) payload() {
	classes := []spvbin.StorageClass{spvbin.StorageClassTaskPayloadWorkgroupEXT}
	switch c.op.Opcode {
	case spvbin.OpTraceRayKHR:
		classes = []spvbin.StorageClass{spvbin.StorageClassRayPayloadKHR, spvbin.StorageClassIncomingRayPayloadKHR}
	case spvbin.OpExecuteCallableKHR:
		classes = []spvbin.StorageClass{spvbin.StorageClassCallableDataKHR, spvbin.StorageClassIncomingCallableDataKHR}
	}
	last := c.args[len(c.args)-1]
	row, _ := vulkan.ClassOf(last.Type.Space)
	if c.settled && (last.Op != ir.GlobalVar || !slices.Contains(classes, row.Class)) {
		c.fail("its last operand must be a variable in the storage class %s", classes[0])
	}
}

// wasValid reports whether the module came from a shader that had the capability for a vendor's instruction.
func (c *checker) wasValid() bool {
	device := vulkan.DeviceOf(c.m)
	isDeclared := func(capability spvbin.Capability) bool {
		return capability != spvbin.CapabilityShader && slices.Contains(device.Capabilities, capability)
	}
	return c.env.API == target.Vulkan && slices.ContainsFunc(c.op.Info().Capabilities, isDeclared)
}

// IsSpecialized reports whether v is a few instructions on constants and specialization constants,
// which a shader's OpSpecConstantOp could do.
func IsSpecialized(v *ir.Value) bool {
	const most = 256
	work := []*ir.Value{v}
	for i := 0; i < len(work) && len(work) <= most; i++ {
		switch next := work[i]; {
		case next.IsConstant() || isConstant(next):
		case !isSpecOperation(next):
			return false
		default:
			work = append(work, next.Args...)
		}
	}
	return len(work) <= most
}

func isSpecOperation(in *ir.Value) bool {
	switch {
	case !in.Type.Scalar().IsInteger():
		return false
	case in.Op == ir.ExtractElement || in.Op == ir.InsertElement:
		lane, known := in.Args[len(in.Args)-1].Uint()
		return known && lane < in.Args[0].Type.Len
	case in.Op == ir.Select:
		return in.Type.Lanes() == in.Args[0].Type.Lanes()
	}
	return in.Op.IsBinary() || in.Op == ir.ICmp || in.Op == ir.ShuffleVector
}
