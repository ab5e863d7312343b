package builtin

import (
	"github.com/llspv/llspv/internal/dialect/spvop"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/spvbin"
)

// named appends a row for each instruction, under the name that it has in OpenCL.std.
func named(rows []row, sig string, on class, insts ...spvbin.CLOp) []row {
	for _, inst := range insts {
		rows = append(rows, row{name: spvop.CL(inst).Info().Name, sig: sig, on: on, op: spvop.CL(inst)})
	}
	return rows
}

func mathRows() []row {
	rows := floatRows(make([]row, 0, 200))
	rows = integerRows(rows)
	rows = relationalRows(rows)
	rows = dotRows(rows)
	return append(rows,
		row{name: "shuffle", sig: "X(T,Y)", on: numbers | vectors, op: spvop.CL(spvbin.CLShuffle)},
		row{name: "shuffle2", sig: "X(T,T,Y)", on: numbers | vectors, op: spvop.CL(spvbin.CLShuffle2)},
		row{name: "printf", sig: "int(*const char,...)", op: spvop.CL(spvbin.CLPrintf), traits: unmangled},
	)
}

func floatRows(rows []row) []row {
	rows = named(rows, "T(T)", floats,
		spvbin.CLAcos, spvbin.CLAcosh, spvbin.CLAcospi, spvbin.CLAsin, spvbin.CLAsinh, spvbin.CLAsinpi, spvbin.CLAtan,
		spvbin.CLAtanh,
		spvbin.CLAtanpi, spvbin.CLCbrt, spvbin.CLCeil, spvbin.CLCos, spvbin.CLCosh, spvbin.CLCospi, spvbin.CLErfc,
		spvbin.CLErf,
		spvbin.CLExp, spvbin.CLExp2, spvbin.CLExp10, spvbin.CLExpm1, spvbin.CLFabs, spvbin.CLFloor, spvbin.CLLgamma,
		spvbin.CLLog,
		spvbin.CLLog2, spvbin.CLLog10, spvbin.CLLog1p, spvbin.CLLogb, spvbin.CLRint, spvbin.CLRound, spvbin.CLRsqrt,
		spvbin.CLSin,
		spvbin.CLSinh, spvbin.CLSinpi, spvbin.CLSqrt, spvbin.CLTan, spvbin.CLTanh, spvbin.CLTanpi, spvbin.CLTgamma,
		spvbin.CLTrunc,
		spvbin.CLHalfCos, spvbin.CLHalfExp, spvbin.CLHalfExp2, spvbin.CLHalfExp10, spvbin.CLHalfLog, spvbin.CLHalfLog2,
		spvbin.CLHalfLog10,
		spvbin.CLHalfRecip, spvbin.CLHalfRsqrt, spvbin.CLHalfSin, spvbin.CLHalfSqrt, spvbin.CLHalfTan,
		spvbin.CLNativeCos, spvbin.CLNativeExp, spvbin.CLNativeExp2, spvbin.CLNativeExp10, spvbin.CLNativeLog,
		spvbin.CLNativeLog2,
		spvbin.CLNativeLog10, spvbin.CLNativeRecip, spvbin.CLNativeRsqrt, spvbin.CLNativeSin, spvbin.CLNativeSqrt,
		spvbin.CLNativeTan,
		spvbin.CLDegrees, spvbin.CLRadians, spvbin.CLSign)
	rows = named(rows, "T(T,T)", floats,
		spvbin.CLAtan2, spvbin.CLAtan2pi, spvbin.CLCopysign, spvbin.CLFdim, spvbin.CLFmax, spvbin.CLFmin, spvbin.CLFmod,
		spvbin.CLHypot,
		spvbin.CLMaxmag, spvbin.CLMinmag, spvbin.CLNextafter, spvbin.CLPow, spvbin.CLPowr, spvbin.CLRemainder,
		spvbin.CLHalfDivide, spvbin.CLHalfPowr, spvbin.CLNativeDivide, spvbin.CLNativePowr, spvbin.CLStep)
	rows = named(rows, "T(T,T,T)", floats, spvbin.CLFma, spvbin.CLMad, spvbin.CLMix, spvbin.CLSmoothstep)
	rows = named(rows, "T(T,*T)", floats, spvbin.CLFract, spvbin.CLModf, spvbin.CLSincos)
	rows = named(rows, "T(T,*intN)", floats, spvbin.CLFrexp, spvbin.CLLgammaR)
	rows = named(rows, "T(T,T,*intN)", floats, spvbin.CLRemquo)
	rows = named(rows, "T(T,intN)", floats, spvbin.CLLdexp, spvbin.CLPown, spvbin.CLRootn)
	rows = named(rows, "intN(T)", floats, spvbin.CLIlogb)
	rows = named(rows, "T(U)", floats, spvbin.CLNan)
	rows = named(rows, "T(T,T)", floats|lanes3|lanes4, spvbin.CLCross)
	rows = named(rows, "S(T,T)", geometric, spvbin.CLDistance, spvbin.CLFastDistance)
	rows = named(rows, "S(T)", geometric, spvbin.CLLength, spvbin.CLFastLength)
	rows = named(rows, "T(T)", geometric, spvbin.CLNormalize, spvbin.CLFastNormalize)
	return append(rows, []row{
		// fmax and fmin do what max and min must, and the Khronos reader has no function for the "common" forms.
		{name: "max", sig: "T(T,T)", on: floats, op: spvop.CL(spvbin.CLFmax), traits: alias},
		{name: "min", sig: "T(T,T)", on: floats, op: spvop.CL(spvbin.CLFmin), traits: alias},
		{name: "max", sig: "T(T,T)", on: floats, op: spvop.CL(spvbin.CLFmaxCommon)},
		{name: "min", sig: "T(T,T)", on: floats, op: spvop.CL(spvbin.CLFminCommon)},
		{name: "clamp", sig: "T(T,T,T)", on: floats, op: spvop.CL(spvbin.CLFclamp)},
		{name: "max", sig: "T(T,splat)", on: floats, op: spvop.CL(spvbin.CLFmax), traits: alias},
		{name: "min", sig: "T(T,splat)", on: floats, op: spvop.CL(spvbin.CLFmin), traits: alias},
		{name: "fmax", sig: "T(T,splat)", on: floats, op: spvop.CL(spvbin.CLFmax), traits: alias},
		{name: "fmin", sig: "T(T,splat)", on: floats, op: spvop.CL(spvbin.CLFmin), traits: alias},
		{name: "clamp", sig: "T(T,splat,splat)", on: floats, op: spvop.CL(spvbin.CLFclamp), traits: alias},
		{name: "mix", sig: "T(T,T,splat)", on: floats, op: spvop.CL(spvbin.CLMix), traits: alias},
		{name: "step", sig: "T(splat,T)", on: floats, op: spvop.CL(spvbin.CLStep), traits: alias},
		{name: "smoothstep", sig: "T(splat,splat,T)", on: floats, op: spvop.CL(spvbin.CLSmoothstep), traits: alias},
		{name: "ldexp", sig: "T(T,int)", on: floats, op: spvop.CL(spvbin.CLLdexp), traits: alias,
			lower: (*lowering).ldexpByScalar},
	}...)
}

func (c *lowering) ldexpByScalar() *ir.Value {
	return c.finish(c.op, c.args[0], c.splat(c.args[1], c.Like(c.result, c.I32)))
}

func integerRows(rows []row) []row {
	for _, pair := range [...]struct {
		name, sig        string
		signed, unsigned spvbin.CLOp
	}{
		{"abs", "U(T)", spvbin.CLSAbs, spvbin.CLUAbs},
		{"abs_diff", "U(T,T)", spvbin.CLSAbsDiff, spvbin.CLUAbsDiff},
		{"add_sat", "T(T,T)", spvbin.CLSAddSat, spvbin.CLUAddSat},
		{"sub_sat", "T(T,T)", spvbin.CLSSubSat, spvbin.CLUSubSat},
		{"hadd", "T(T,T)", spvbin.CLSHadd, spvbin.CLUHadd},
		{"rhadd", "T(T,T)", spvbin.CLSRhadd, spvbin.CLURhadd},
		{"max", "T(T,T)", spvbin.CLSMax, spvbin.CLUMax},
		{"min", "T(T,T)", spvbin.CLSMin, spvbin.CLUMin},
		{"clamp", "T(T,T,T)", spvbin.CLSClamp, spvbin.CLUClamp},
		{"max", "T(T,splat)", spvbin.CLSMax, spvbin.CLUMax},
		{"min", "T(T,splat)", spvbin.CLSMin, spvbin.CLUMin},
		{"clamp", "T(T,splat,splat)", spvbin.CLSClamp, spvbin.CLUClamp},
		{"mul_hi", "T(T,T)", spvbin.CLSMulHi, spvbin.CLUMulHi},
		{"mad_hi", "T(T,T,T)", spvbin.CLSMadHi, spvbin.CLUMadHi},
		{"mad_sat", "T(T,T,T)", spvbin.CLSMadSat, spvbin.CLUMadSat},
		{"mul24", "T(T,T)", spvbin.CLSMul24, spvbin.CLUMul24},
		{"mad24", "T(T,T,T)", spvbin.CLSMad24, spvbin.CLUMad24},
		{"upsample", "X(T,U)", spvbin.CLSUpsample, spvbin.CLUUpsample},
	} {
		rows = append(rows,
			row{name: pair.name, sig: pair.sig, on: signed, op: spvop.CL(pair.signed)},
			row{name: pair.name, sig: pair.sig, on: unsigned, op: spvop.CL(pair.unsigned)})
	}
	rows = append(rows, row{name: "popcount", sig: "T(T)", on: integers, op: spvop.Core(spvbin.OpBitCount)})
	rows = named(rows, "T(T)", integers, spvbin.CLClz, spvbin.CLCtz, spvbin.CLPopcount)
	rows = named(rows, "T(T,T)", integers, spvbin.CLRotate)
	return append(rows, []row{
		{sig: "void()", op: spvop.Core(spvbin.OpIAddCarry), raise: (*raising).carry},
		{sig: "void()", op: spvop.Core(spvbin.OpISubBorrow), raise: (*raising).carry},
		{name: "bit_reverse", sig: "T(T)", on: integers, op: spvop.Core(spvbin.OpBitReverse)},
		{name: "bitfield_insert", sig: "T(T,T,uint,uint)", on: integers, op: spvop.Core(spvbin.OpBitFieldInsert)},
		{name: "bitfield_extract_signed", sig: "I(T,uint,uint)", on: integers,
			op: spvop.Core(spvbin.OpBitFieldSExtract)},
		{name: "bitfield_extract_unsigned", sig: "U(T,uint,uint)", on: integers,
			op: spvop.Core(spvbin.OpBitFieldUExtract)},
	}...)
}

func relationalRows(rows []row) []row {
	for _, test := range [...]struct {
		name, sig string
		opcode    spvbin.Op
	}{
		{"isequal", "mask(T,T)", spvbin.OpFOrdEqual}, {"isnotequal", "mask(T,T)", spvbin.OpFUnordNotEqual},
		{"isgreater", "mask(T,T)", spvbin.OpFOrdGreaterThan},
		{"isgreaterequal", "mask(T,T)", spvbin.OpFOrdGreaterThanEqual},
		{"isless", "mask(T,T)", spvbin.OpFOrdLessThan}, {"islessequal", "mask(T,T)", spvbin.OpFOrdLessThanEqual},
		{"islessgreater", "mask(T,T)", spvbin.OpFOrdNotEqual},
		{"isordered", "mask(T,T)", spvbin.OpOrdered}, {"isunordered", "mask(T,T)", spvbin.OpUnordered},
		{"isfinite", "mask(T)", spvbin.OpIsFinite}, {"isinf", "mask(T)", spvbin.OpIsInf},
		{"isnan", "mask(T)", spvbin.OpIsNan},
		{"isnormal", "mask(T)", spvbin.OpIsNormal}, {"signbit", "mask(T)", spvbin.OpSignBitSet},
	} {
		rows = append(rows, row{name: test.name, sig: test.sig, on: floats, op: spvop.Core(test.opcode)})
	}
	return append(rows, []row{
		{name: "any", sig: "truth(T)", on: integers, op: spvop.Core(spvbin.OpAny), lower: (*lowering).signBits,
			raise: (*raising).signBits},
		{name: "all", sig: "truth(T)", on: integers, op: spvop.Core(spvbin.OpAll), lower: (*lowering).signBits,
			raise: (*raising).signBits},
		{name: "bitselect", sig: "T(T,T,T)", on: numbers, op: spvop.CL(spvbin.CLBitselect)},
		{name: "select", sig: "T(T,T,I)", on: numbers, op: spvop.CL(spvbin.CLSelect)},
	}...)
}

// signBits is any or all, which test the top bit of each lane.
func (c *lowering) signBits() *ir.Value {
	negative := c.Compare(ir.SLT, c.args[0], c.Zero(c.generic))
	if !c.generic.IsVector() {
		return c.widenBool(negative)
	}
	return c.finish(c.op, negative)
}

func (x *raising) signBits() *ir.Value {
	bools := x.operands[0]
	if !bools.Type.Scalar().IsInt(1) {
		return nil
	}
	return x.callNamed(x.tried.name, x.result, x.Inst(ir.SExt, x.Like(bools.Type, x.I8), bools))
}

func isIntegerDot(op spvop.Op) bool {
	return op.Opcode >= spvbin.OpSDot && op.Opcode <= spvbin.OpSUDotAccSat
}

func dotRows(rows []row) []row {
	rows = append(rows,
		row{name: "dot", sig: "S(T,T)", on: floats | vectors, op: spvop.Core(spvbin.OpDot)},
		row{name: "dot", sig: "T(T,T)", on: floats | lanes1, traits: alias, lower: func(c *lowering) *ir.Value {
			return c.Binary(ir.FMul, c.args[0], c.args[1])
		}})
	packed := literal(spvbin.PackedVectorFormatPackedVectorFormat4x8Bit)
	for _, dot := range [...]struct {
		signs, result, x, y string
		plain, saturating   spvbin.Op
		first               int // SPIR-V has the signed vector first
	}{
		{"ss", "int", "", "", spvbin.OpSDot, spvbin.OpSDotAccSat, 0},
		{"uu", "uint", "u", "u", spvbin.OpUDot, spvbin.OpUDotAccSat, 0},
		{"su", "int", "", "u", spvbin.OpSUDot, spvbin.OpSUDotAccSat, 0},
		{"us", "int", "u", "", spvbin.OpSUDot, spvbin.OpSUDotAccSat, 1},
	} {
		x, y, r := arg(dot.first), arg(1-dot.first), dot.result
		for _, vector := range [...]string{"char4", "short2"} {
			head := r + "(" + dot.x + vector + "," + dot.y + vector
			rows = append(rows,
				row{name: "dot", sig: head + ")", op: spvop.Core(dot.plain), operands: []operand{x, y}},
				row{name: "dot_acc_sat", sig: head + "," + r + ")", op: spvop.Core(dot.saturating),
					operands: []operand{x, y, arg(2)}})
		}
		name := "_4x8packed_" + dot.signs + "_" + r
		rows = append(rows,
			row{name: "dot" + name, sig: r + "(uint,uint)", op: spvop.Core(dot.plain),
				operands: []operand{x, y, packed}},
			row{name: "dot_acc_sat" + name, sig: r + "(uint,uint," + r + ")", op: spvop.Core(dot.saturating),
				operands: []operand{x, y, arg(2), packed}})
	}
	return rows
}

func vectorRows() []row {
	rows := make([]row, 0, 90)
	for _, n := range laneCounts {
		count, lanes := countWord(n), lanesClass(n)
		load := func(name, sig string, on class, inst spvbin.CLOp) {
			rows = append(rows, row{name: name + count, sig: sig, on: on | lanes, op: spvop.CL(inst),
				operands: append(arguments(2), literal(n))})
		}
		storeHalf := func(name string, plain, rounded spvbin.CLOp) {
			const sig = "void(T,size,*half)"
			rows = append(rows, row{name: name + count, sig: sig, on: floats | lanes, op: spvop.CL(plain)})
			for mode, word := range roundingWords[1:] {
				rows = append(rows,
					row{name: name + count + word, sig: sig, on: floats | lanes, op: spvop.CL(rounded),
						operands: append(arguments(3), literal(mode))})
			}
		}
		if n == 1 {
			rows = append(rows,
				row{name: "vload_half", sig: "float(size,*const half)", op: spvop.CL(spvbin.CLVloadHalf)},
				row{name: "vloada_half", sig: "float(size,*const half)", op: spvop.CL(spvbin.CLVloadHalf),
					traits: alias})
			storeHalf("vstore_half", spvbin.CLVstoreHalf, spvbin.CLVstoreHalfR)
			storeHalf("vstorea_half", spvbin.CLVstoreHalf, spvbin.CLVstoreHalfR)
			continue
		}
		load("vload", "T(size,*const S)", numbers, spvbin.CLVloadn)
		load("vload_half", "T(size,*const half)", floats|bits32, spvbin.CLVloadHalfn)
		load("vloada_half", "T(size,*const half)", floats|bits32, spvbin.CLVloadaHalfn)
		rows = append(rows, row{name: "vstore" + count, sig: "void(T,size,*S)", on: numbers | lanes,
			op: spvop.CL(spvbin.CLVstoren)})
		storeHalf("vstore_half", spvbin.CLVstoreHalfn, spvbin.CLVstoreHalfnR)
		storeHalf("vstorea_half", spvbin.CLVstoreaHalfn, spvbin.CLVstoreaHalfnR)
	}
	return rows
}
