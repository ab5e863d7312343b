package ir

// Op says what a Value is. The comment beside each gives its Args and the other fields it uses.
type Op uint8

// The ops. A constant expression has the op of its instruction, and the ConstExpr flag.
const (
	// Placeholder stands for a value that a reader has not seen yet.
	Placeholder Op = iota

	// Local values that are not instructions.

	Param // Bits is its index; a kernel's may have in Elem the pointee that its entry point shows
	Label // see Value.Block

	// Globals. Elem is the type of what the address holds.

	GlobalVar // see Value.Global
	Function  // see Value.Func
	Alias
	IFunc

	// Constants.

	ConstInt   // a scalar integer or byte; Bits, or Big if wider than 64
	ConstFloat // a scalar; its bit pattern is Bits, or Big if wider than 64
	ConstZero  // null, none, or zeroinitializer; never a scalar number
	Undef
	Poison
	ConstAggregate // the members of a struct, array or vector; for a scalable vector, the one splat value
	ConstData      // an array of plain numbers; see Value.Data
	BlockAddress   // function, label
	DSOLocalEquivalent
	NoCFI
	PtrAuth   // pointer, key, discriminator, address discriminator[, deactivation symbol]
	InlineAsm // Elem is the function type; see Value.Asm

	// MetadataValue is metadata as a call's argument; see Value.Metadata.
	MetadataValue

	// Terminators. Their successors are the Args that are labels.

	Ret         // [value]
	Br          // target
	CondBr      // condition, if true, if false
	Switch      // value, default, then pairs of constant and target
	IndirectBr  // address, targets...
	Invoke      // as Call, then normal and unwind targets
	CallBr      // as Call, then default and indirect targets
	Resume      // value
	CatchSwitch // parent pad, handlers..., and last the unwind target if HasUnwind
	CatchRet    // pad, target
	CleanupRet  // pad[, unwind target]
	Unreachable

	FNeg // x

	// Binary operators: x, y.

	Add
	FAdd
	Sub
	FSub
	Mul
	FMul
	UDiv
	SDiv
	FDiv
	URem
	SRem
	FRem
	Shl
	LShr
	AShr
	And
	Or
	Xor

	// Casts: x.

	Trunc
	ZExt
	SExt
	FPToUI
	FPToSI
	UIToFP
	SIToFP
	FPTrunc
	FPExt
	PtrToInt
	PtrToAddr
	IntToPtr
	BitCast
	AddrSpaceCast

	Alloca        // count (i32 1 if not written); Elem, Align
	Load          // pointer; Align, Order, Scope
	Store         // value, pointer; Align, Order, Scope
	GetElementPtr // pointer, indices...; Elem is the source element type
	Fence         // Order, Scope
	CmpXchg       // pointer, expected, new; Align, Order, FailOrder, Scope
	AtomicRMW     // pointer, value; RMW, Align, Order, Scope

	ICmp           // x, y; Pred
	FCmp           // x, y; Pred
	Phi            // pairs of value and label
	Select         // condition, if true, if false
	Freeze         // x
	Call           // callee, arguments..., bundle operands...; Elem is the function type; CallConv, Attrs
	VAArg          // list
	ExtractElement // vector, index
	InsertElement  // vector, element, index
	ShuffleVector  // x, y, constant mask
	ExtractValue   // aggregate, indices as i32 constants...
	InsertValue    // aggregate, member, indices as i32 constants...
	LandingPad     // clauses: a filter has an array type, a catch does not
	CatchPad       // catchswitch, arguments...
	CleanupPad     // parent pad, arguments...

	// NumOps sizes tables that are indexed by Op.
	NumOps
)

var opNames = [NumOps]string{
	Placeholder: "placeholder", Param: "parameter", Label: "label",
	GlobalVar: "global", Function: "function", Alias: "alias", IFunc: "ifunc",
	ConstInt: "integer constant", ConstFloat: "floating-point constant", ConstZero: "zeroinitializer",
	Undef: "undef", Poison: "poison", ConstAggregate: "aggregate constant", ConstData: "array constant",
	BlockAddress: "blockaddress", DSOLocalEquivalent: "dso_local_equivalent", NoCFI: "no_cfi", PtrAuth: "ptrauth",
	InlineAsm: "asm", MetadataValue: "metadata",
	Ret: "ret", Br: "br", CondBr: "br", Switch: "switch", IndirectBr: "indirectbr", Invoke: "invoke", CallBr: "callbr",
	Resume: "resume", CatchSwitch: "catchswitch", CatchRet: "catchret", CleanupRet: "cleanupret",
	Unreachable: "unreachable",
	FNeg:        "fneg", Add: "add", FAdd: "fadd", Sub: "sub", FSub: "fsub", Mul: "mul", FMul: "fmul",
	UDiv: "udiv", SDiv: "sdiv", FDiv: "fdiv", URem: "urem", SRem: "srem", FRem: "frem",
	Shl: "shl", LShr: "lshr", AShr: "ashr", And: "and", Or: "or", Xor: "xor",
	Trunc: "trunc", ZExt: "zext", SExt: "sext", FPToUI: "fptoui", FPToSI: "fptosi", UIToFP: "uitofp", SIToFP: "sitofp",
	FPTrunc: "fptrunc", FPExt: "fpext", PtrToInt: "ptrtoint", PtrToAddr: "ptrtoaddr", IntToPtr: "inttoptr",
	BitCast: "bitcast", AddrSpaceCast: "addrspacecast",
	Alloca: "alloca", Load: "load", Store: "store", GetElementPtr: "getelementptr",
	Fence: "fence", CmpXchg: "cmpxchg", AtomicRMW: "atomicrmw",
	ICmp: "icmp", FCmp: "fcmp", Phi: "phi", Select: "select", Freeze: "freeze", Call: "call", VAArg: "va_arg",
	ExtractElement: "extractelement", InsertElement: "insertelement", ShuffleVector: "shufflevector",
	ExtractValue: "extractvalue", InsertValue: "insertvalue",
	LandingPad: "landingpad", CatchPad: "catchpad", CleanupPad: "cleanuppad",
}

// String returns an instruction's keyword, or what another value is called.
func (op Op) String() string { return opNames[op] }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= Ret && op <= Unreachable }

// IsBinary reports whether op is a binary operator.
func (op Op) IsBinary() bool { return op >= Add && op <= Xor }

// IsCast reports whether op is a conversion.
func (op Op) IsCast() bool { return op >= Trunc && op <= AddrSpaceCast }

// IsCall reports whether op is call, invoke or callbr.
func (op Op) IsCall() bool { return op == Call || op == Invoke || op == CallBr }

// HasConstantForm reports whether any release has constant expressions with this op.
func (op Op) HasConstantForm() bool {
	return op >= FNeg && op <= AddrSpaceCast || op >= ExtractElement && op <= InsertValue ||
		op == GetElementPtr || op == ICmp || op == FCmp || op == Select
}

// Flags returns the flags that op may have.
func (op Op) Flags() Flags { return opShapes[op].flags }
