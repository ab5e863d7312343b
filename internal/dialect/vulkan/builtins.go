package vulkan

import (
	"strconv"

	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// BuiltIn is one row of the table of built-in variables.
type BuiltIn struct {
	Variable spvbin.BuiltIn
	// Type is a letter for float, i32 or i1, then the lanes of a vector, then [] for an array.
	// A stage that sees several vertices or primitives has an array of that.
	Type    string
	In, Out Stages // where it is an input, and where an output
}

var builtIns = [...]BuiltIn{
	{spvbin.BuiltInPosition, "f4", afterVertex, perVertex},
	{spvbin.BuiltInPointSize, "f", afterVertex, perVertex},
	{spvbin.BuiltInClipDistance, "f[]", afterVertex | Fragment, perVertex},
	{spvbin.BuiltInCullDistance, "f[]", afterVertex | Fragment, perVertex},
	{spvbin.BuiltInVertexIndex, "i", Vertex, 0},
	{spvbin.BuiltInInstanceIndex, "i", Vertex, 0},
	{spvbin.BuiltInBaseVertex, "i", Vertex, 0},
	{spvbin.BuiltInBaseInstance, "i", Vertex, 0},
	{spvbin.BuiltInDrawIndex, "i", Vertex | Task | Mesh, 0},
	{spvbin.BuiltInPrimitiveId, "i", afterVertex | Fragment | hits, Geometry | Mesh},
	{spvbin.BuiltInInvocationId, "i", Control | Geometry, 0},
	{spvbin.BuiltInLayer, "i", Fragment, perVertex &^ Control},
	{spvbin.BuiltInViewportIndex, "i", Fragment, perVertex &^ Control},
	{spvbin.BuiltInPrimitiveShadingRateKHR, "i", 0, Vertex | Geometry | Mesh},
	{spvbin.BuiltInViewIndex, "i", AllStages &^ Compute, 0},
	{spvbin.BuiltInDeviceIndex, "i", AllStages, 0},

	{spvbin.BuiltInTessLevelOuter, "f[]", Evaluation, Control},
	{spvbin.BuiltInTessLevelInner, "f[]", Evaluation, Control},
	{spvbin.BuiltInTessCoord, "f3", Evaluation, 0},
	{spvbin.BuiltInPatchVertices, "i", tessellation, 0},

	{spvbin.BuiltInFragCoord, "f4", Fragment, 0},
	{spvbin.BuiltInPointCoord, "f2", Fragment, 0},
	{spvbin.BuiltInFrontFacing, "b", Fragment, 0},
	{spvbin.BuiltInSampleId, "i", Fragment, 0},
	{spvbin.BuiltInSamplePosition, "f2", Fragment, 0},
	{spvbin.BuiltInSampleMask, "i[]", Fragment, Fragment},
	{spvbin.BuiltInFragDepth, "f", 0, Fragment},
	{spvbin.BuiltInFragStencilRefEXT, "i", 0, Fragment},
	{spvbin.BuiltInHelperInvocation, "b", Fragment, 0},
	{spvbin.BuiltInShadingRateKHR, "i", Fragment, 0},
	{spvbin.BuiltInFullyCoveredEXT, "b", Fragment, 0},
	{spvbin.BuiltInBaryCoordKHR, "f3", Fragment, 0},
	{spvbin.BuiltInBaryCoordNoPerspKHR, "f3", Fragment, 0},
	{spvbin.BuiltInFragSizeEXT, "i2", Fragment, 0},
	{spvbin.BuiltInFragInvocationCountEXT, "i", Fragment, 0},

	{spvbin.BuiltInNumWorkgroups, "i3", Grouped, 0},
	{spvbin.BuiltInWorkgroupId, "i3", Grouped, 0},
	{spvbin.BuiltInLocalInvocationId, "i3", Grouped, 0},
	{spvbin.BuiltInGlobalInvocationId, "i3", Grouped, 0},
	{spvbin.BuiltInLocalInvocationIndex, "i", Grouped, 0},
	{spvbin.BuiltInNumSubgroups, "i", Grouped, 0},
	{spvbin.BuiltInSubgroupId, "i", Grouped, 0},
	{spvbin.BuiltInSubgroupSize, "i", AllStages, 0},
	{spvbin.BuiltInSubgroupLocalInvocationId, "i", AllStages, 0},
	{spvbin.BuiltInSubgroupEqMask, "i4", AllStages, 0},
	{spvbin.BuiltInSubgroupGeMask, "i4", AllStages, 0},
	{spvbin.BuiltInSubgroupGtMask, "i4", AllStages, 0},
	{spvbin.BuiltInSubgroupLeMask, "i4", AllStages, 0},
	{spvbin.BuiltInSubgroupLtMask, "i4", AllStages, 0},

	{spvbin.BuiltInPrimitivePointIndicesEXT, "i[]", 0, Mesh},
	{spvbin.BuiltInPrimitiveLineIndicesEXT, "i2[]", 0, Mesh},
	{spvbin.BuiltInPrimitiveTriangleIndicesEXT, "i3[]", 0, Mesh},
	{spvbin.BuiltInCullPrimitiveEXT, "b", 0, Mesh},

	{spvbin.BuiltInLaunchIdKHR, "i3", rayTracing, 0},
	{spvbin.BuiltInLaunchSizeKHR, "i3", rayTracing, 0},
	{spvbin.BuiltInWorldRayOriginKHR, "f3", alongRay, 0},
	{spvbin.BuiltInWorldRayDirectionKHR, "f3", alongRay, 0},
	{spvbin.BuiltInRayTminKHR, "f", alongRay, 0},
	{spvbin.BuiltInRayTmaxKHR, "f", alongRay, 0},
	{spvbin.BuiltInIncomingRayFlagsKHR, "i", alongRay, 0},
	{spvbin.BuiltInCullMaskKHR, "i", alongRay, 0},
	{spvbin.BuiltInObjectRayOriginKHR, "f3", hits, 0},
	{spvbin.BuiltInObjectRayDirectionKHR, "f3", hits, 0},
	{spvbin.BuiltInInstanceId, "i", hits, 0},
	{spvbin.BuiltInInstanceCustomIndexKHR, "i", hits, 0},
	{spvbin.BuiltInRayGeometryIndexKHR, "i", hits, 0},
	{spvbin.BuiltInObjectToWorldKHR, "f3[]", hits, 0},
	{spvbin.BuiltInWorldToObjectKHR, "f3[]", hits, 0},
	{spvbin.BuiltInHitKindKHR, "i", AnyHit | ClosestHit, 0},
	{spvbin.BuiltInHitTriangleVertexPositionsKHR, "f3[]", AnyHit | ClosestHit, 0},
}

// firstOfVendors is the least number that an extension can give an enumerant.
const firstOfVendors = 4096

// BuiltInOf returns a variable's row. One that an extension adds and the table lacks may be anywhere, with any type.
func BuiltInOf(variable spvbin.BuiltIn) BuiltIn {
	for _, row := range builtIns {
		if row.Variable == variable {
			return row
		}
	}
	if variable >= firstOfVendors {
		return BuiltIn{Variable: variable, In: AllStages, Out: AllStages}
	}
	return BuiltIn{Variable: variable}
}

// Fits reports whether the variable may have a type in a stage.
func (b BuiltIn) Fits(t *ir.Type, stage Stages) bool {
	spelled := spellType(t)
	return b.Type == "" || spelled == b.Type || stage&(afterVertex|Mesh) != 0 && spelled == b.Type+"[]"
}

func spellType(t *ir.Type) string {
	switch {
	case ElementOf(t) != nil:
		return spellType(ElementOf(t)) + "[]"
	case t.IsVector():
		return spellType(t.Elem) + strconv.Itoa(t.Lanes())
	case t.Kind == ir.FloatKind:
		return "f"
	case t.IsInt(32):
		return "i"
	case t.IsInt(1):
		return "b"
	}
	return "?"
}

// MayChange reports whether a built-in input can have another value later in the same invocation.
func MayChange(variable spvbin.BuiltIn) bool {
	return variable == spvbin.BuiltInHelperInvocation || variable == spvbin.BuiltInRayTmaxKHR
}
