package vulkan

import (
	"slices"

	"github.com/llspv/llspv/spvbin"
)

// Stages is a set of stages.
type Stages uint16

// The stages, and the sets of them that the tables share.
const (
	Vertex Stages = 1 << iota
	Control
	Evaluation
	Geometry
	Fragment
	Compute
	Task
	Mesh
	RayGeneration
	Intersection
	AnyHit
	ClosestHit
	Miss
	Callable

	AllStages = Callable<<1 - 1
	Grouped   = Compute | Task | Mesh // their threads run in work-groups

	tessellation = Control | Evaluation
	perVertex    = Vertex | tessellation | Geometry | Mesh
	afterVertex  = tessellation | Geometry
	hits         = Intersection | AnyHit | ClosestHit
	alongRay     = hits | Miss
	tracers      = RayGeneration | ClosestHit | Miss
	rayTracing   = RayGeneration | alongRay | Callable
)

// Stage is one row of the table of stages.
type Stage struct {
	Bit     Stages
	Model   spvbin.ExecutionModel
	Name    string         // in "hlsl.shader" and in a triple, as clang has it
	Version spvbin.Version // the first that the stage's extension allows, where the grammar does not say
}

var stages = [...]Stage{
	{Vertex, spvbin.ExecutionModelVertex, "vertex", 0},
	{Control, spvbin.ExecutionModelTessellationControl, "hull", 0},
	{Evaluation, spvbin.ExecutionModelTessellationEvaluation, "domain", 0},
	{Geometry, spvbin.ExecutionModelGeometry, "geometry", 0},
	{Fragment, spvbin.ExecutionModelFragment, "pixel", 0},
	{Compute, spvbin.ExecutionModelGLCompute, "compute", 0},
	{Task, spvbin.ExecutionModelTaskEXT, "amplification", spvbin.Version14},
	{Mesh, spvbin.ExecutionModelMeshEXT, "mesh", spvbin.Version14},
	{RayGeneration, spvbin.ExecutionModelRayGenerationKHR, "raygeneration", spvbin.Version14},
	{Intersection, spvbin.ExecutionModelIntersectionKHR, "intersection", spvbin.Version14},
	{AnyHit, spvbin.ExecutionModelAnyHitKHR, "anyhit", spvbin.Version14},
	{ClosestHit, spvbin.ExecutionModelClosestHitKHR, "closesthit", spvbin.Version14},
	{Miss, spvbin.ExecutionModelMissKHR, "miss", spvbin.Version14},
	{Callable, spvbin.ExecutionModelCallableKHR, "callable", spvbin.Version14},
}

func findStage(match func(Stage) bool) (Stage, bool) {
	at := slices.IndexFunc(stages[:], match)
	if at < 0 {
		return Stage{}, false
	}
	return stages[at], true
}

// StageOf returns the stage of an execution model.
func StageOf(model spvbin.ExecutionModel) (Stage, bool) {
	return findStage(func(s Stage) bool { return s.Model == model })
}

// StageNamed returns the stage that clang calls by a name.
func StageNamed(name string) (Stage, bool) {
	return findStage(func(s Stage) bool { return s.Name == name })
}

// IsRayTracing reports whether the set has a stage of a ray-tracing pipeline.
func (s Stages) IsRayTracing() bool { return s&rayTracing != 0 }

// String names the first stage of the set.
func (s Stages) String() string {
	first, _ := findStage(func(stage Stage) bool { return s&stage.Bit != 0 })
	return first.Name
}
