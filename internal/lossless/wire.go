package lossless

import (
	"encoding/binary"
	"slices"

	"github.com/llspv/llspv/diagnostic"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/ir"
)

// The numbers that stand in notes for ops and for kinds of type. New ones go at the end.
var (
	storedOps = [...]ir.Op{
		ir.Label, ir.GlobalVar, ir.Function, ir.Alias, ir.IFunc, ir.ConstInt, ir.ConstFloat, ir.ConstZero, ir.Undef,
		ir.Poison,
		ir.ConstAggregate, ir.ConstData, ir.DSOLocalEquivalent, ir.NoCFI, ir.PtrAuth, ir.InlineAsm,
		ir.Ret, ir.Br, ir.CondBr, ir.Switch, ir.IndirectBr, ir.Invoke, ir.CallBr, ir.Resume, ir.CatchSwitch,
		ir.CatchRet,
		ir.CleanupRet, ir.Unreachable, ir.FNeg, ir.Add, ir.FAdd, ir.Sub, ir.FSub, ir.Mul, ir.FMul, ir.UDiv, ir.SDiv,
		ir.FDiv,
		ir.URem, ir.SRem, ir.FRem, ir.Shl, ir.LShr, ir.AShr, ir.And, ir.Or, ir.Xor, ir.Trunc, ir.ZExt, ir.SExt,
		ir.FPToUI,
		ir.FPToSI, ir.UIToFP, ir.SIToFP, ir.FPTrunc, ir.FPExt, ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr, ir.BitCast,
		ir.AddrSpaceCast, ir.Alloca, ir.Load, ir.Store, ir.GetElementPtr, ir.Fence, ir.CmpXchg, ir.AtomicRMW, ir.ICmp,
		ir.FCmp,
		ir.Phi, ir.Select, ir.Freeze, ir.Call, ir.VAArg, ir.ExtractElement, ir.InsertElement, ir.ShuffleVector,
		ir.ExtractValue,
		ir.InsertValue, ir.LandingPad, ir.CatchPad, ir.CleanupPad,
	}
	storedKinds = [...]ir.TypeKind{
		ir.VoidKind, ir.LabelKind, ir.MetadataKind, ir.TokenKind, ir.X86MMXKind, ir.X86AMXKind, ir.HalfKind,
		ir.BFloatKind,
		ir.FloatKind, ir.DoubleKind, ir.X86FP80Kind, ir.FP128Kind, ir.PPCFP128Kind, ir.IntKind, ir.ByteKind,
		ir.PointerKind,
		ir.VectorKind, ir.ArrayKind, ir.StructKind, ir.FuncKind, ir.TargetKind,
	}
)

// record says what the next part of the module's note defines.
type record uint8

const (
	endRecord record = iota
	typeRecord
	structRecord
	bodyRecord
	globalRecord
	constantRecord
	attributesRecord
	stringRecord
	valueRecord
	tupleRecord
	expressionRecord
	schemaRecord
	debugRecord
	numRecords
)

// number is what a note holds as a variable-length integer.
type number interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64 | ~int | ~int32
}

// writer is a note that is being written.
type writer []byte

func put[N number](w *writer, numbers ...N) {
	for _, n := range numbers {
		*w = binary.AppendUvarint(*w, uint64(n))
	}
}

func (w *writer) signed(n int) { *w = binary.AppendVarint(*w, int64(n)) }

func (w *writer) texts(texts ...string) {
	for _, s := range texts {
		put(w, len(s))
		*w = append(*w, s...)
	}
}

func (w *writer) bits(bits ...bool) {
	var n uint64
	for i, set := range bits {
		if set {
			n |= 1 << i
		}
	}
	put(w, n)
}

// check writes the low bytes of a digest.
func (w *writer) check(d digest, size int) {
	*w = binary.LittleEndian.AppendUint64(*w, uint64(d))[:len(*w)+size]
}

func (w *writer) op(op ir.Op) { put(w, slices.Index(storedOps[:], op)) }

// reader is what is left of a note. What it cannot give makes the notes stale.
type reader []byte

// unreadable abandons a note that has its checksum, but holds what this release never writes.
func unreadable() {
	diag.Bail(diag.New(0, diagnostic.StaleNotes, "they are in a form that this release of llspv does not know").
		Hint("to get the original IR, use the release that wrote them or a later one"))
}

// end requires that nothing is left, since what a later release has added may matter.
func (r *reader) end() {
	if len(*r) > 0 {
		unreadable()
	}
}

func (r *reader) uint() uint64 {
	n, size := binary.Uvarint(*r)
	if size <= 0 {
		unreadable()
	}
	*r = (*r)[size:]
	return n
}

func (r *reader) signed() int {
	n := r.below(1 << 32)
	return n>>1 ^ -(n & 1)
}

func (r *reader) below(bound uint64) int {
	n := r.uint()
	if n >= bound {
		unreadable()
	}
	return int(n)
}

// get reads a number that is at most most.
func get[N number](r *reader, into *N, most N) { *into = upTo(r, most) }

func upTo[N number](r *reader, most N) N { return N(r.below(uint64(most) + 1)) }

// count reads the length of a list, of which each element takes a byte or more.
func (r *reader) count() int { return r.below(uint64(len(*r))) }

func (r *reader) take(size int) []byte {
	if size > len(*r) {
		unreadable()
	}
	taken := (*r)[:size]
	*r = (*r)[size:]
	return taken
}

func (r *reader) text() string { return string(r.take(r.count())) }

func (r *reader) bits(bits ...*bool) {
	n := r.below(1 << len(bits))
	for i, bit := range bits {
		*bit = n>>i&1 == 1
	}
}

func (r *reader) flag() bool { return r.below(2) == 1 }

func (r *reader) check(size int) digest {
	var bytes [8]byte
	copy(bytes[:], r.take(size))
	return digest(binary.LittleEndian.Uint64(bytes[:]))
}

func (r *reader) op() ir.Op { return pick(r, storedOps[:]) }

// pick reads a place in a list.
func pick[T any](r *reader, list []T) T { return list[r.below(uint64(len(list)))] }

// pickOptional reads 0 for none, or 1 + a place in a list.
func pickOptional[T any](r *reader, list []*T) *T {
	at := r.below(uint64(len(list)) + 1)
	if at > 0 {
		return list[at-1]
	}
	return nil
}

// list reads a count and that many elements.
func list[T any](r *reader, element func() T) []T {
	count := r.count()
	if count == 0 {
		return nil
	}
	elements := make([]T, count)
	for i := range elements {
		elements[i] = element()
	}
	return elements
}
