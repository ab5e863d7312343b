package compare

// Verdict says how a function or module compares with its original. A greater verdict is a worse one.
type Verdict uint8

// The verdicts. Package roundtrip publishes and describes them, and the subjects.
const (
	Identical Verdict = iota
	Equivalent
	Unproven
	Different
)

// VerdictNames holds the word that reports use for each verdict.
var VerdictNames = [...]string{
	Identical: "identical", Equivalent: "equivalent", Unproven: "unproven", Different: "different",
}

func (v Verdict) String() string { return VerdictNames[v] }

// Subject is the sort of thing that a finding is about.
type Subject uint8

// The subjects.
const (
	Instruction Subject = iota
	Phi
	Bitcast
	Linkage
	Attribute
	Metadata
	ControlFlow
	Signature
	Global
	Target
	Behaviour
)

// SubjectNames holds the word that reports use for each subject.
var SubjectNames = [...]string{
	Instruction: "instruction", Phi: "phi", Bitcast: "bitcast", Linkage: "linkage", Attribute: "attribute",
	Metadata: "metadata", ControlFlow: "control-flow", Signature: "signature", Global: "global", Target: "target",
	Behaviour: "behaviour",
}

// Report is the outcome of a comparison. Package roundtrip has the public form of it and of its parts.
type Report struct {
	Verdict   Verdict
	Counts    Counts
	Functions []Function // those that the original defines, in its order
	Findings  []Finding  // what is different or unproven
	Rules     []RuleUse  // what changed safely

	OriginalText, OtherText string // the modules as text, which findings' lines refer to
}

// Function is the verdict on one function.
type Function struct {
	Name    string // without the @; the number of one that has no name
	Verdict Verdict
	Rules   []string // the names of those that it needed

	Reason         string // what stopped a proof
	Agreed         int    // on how many inputs the two did the same
	CannotRun      string // what stopped a run
	Counterexample *Counterexample
}

// Counterexample is an input on which the other function does what the original may not.
type Counterexample struct {
	Input           []string
	Original, Other string

	OriginalProgram, OtherProgram []byte
	NoPrograms                    string
}

// Finding is one change that no rule excuses.
type Finding struct {
	Verdict         Verdict
	Subject         Subject
	Function, Block string
	Message         string
	Original, Other Excerpt
}

// Excerpt is the lines of a module's text that a finding is about. It is empty where something came or went.
type Excerpt struct {
	Line int // the first, from 1
	Text string
}

// RuleUse says how often a rule excused a change.
type RuleUse struct {
	Name    string
	Summary string
	Count   int
}

// Counts says what became of the parts of the original.
type Counts struct{ Phis, Bitcasts, Linkages, Attributes, Metadata Tally }

// Tally counts one sort of part.
type Tally struct{ Kept, Changed, Lost int }

func (t *Tally) add(other Tally) {
	t.Kept += other.Kept
	t.Changed += other.Changed
	t.Lost += other.Lost
}

func (c *Counts) add(other Counts) {
	c.Phis.add(other.Phis)
	c.Bitcasts.add(other.Bitcasts)
	c.Linkages.add(other.Linkages)
	c.Attributes.add(other.Attributes)
	c.Metadata.add(other.Metadata)
}
