package ir

import "math/big"

// IsZero reports whether v is a constant with every bit clear.
func (v *Value) IsZero() bool {
	return v.Op == ConstZero || (v.Op == ConstInt || v.Op == ConstFloat) && v.Bits() == 0 && v.rare().payload == nil
}

// Uint returns the value of a scalar integer constant that fits 64 bits, zero-extended.
func (v *Value) Uint() (uint64, bool) { return v.Bits(), v.Op == ConstInt && v.rare().payload == nil }

// SplatUint is Uint, and also takes a vector with one such constant in every lane.
func (v *Value) SplatUint() (uint64, bool) {
	switch {
	case !v.Type.IsVector():
		return v.Uint()
	case v.Op == ConstZero:
		return 0, v.Type.Elem.IsInteger()
	case v.Op != ConstAggregate:
		return 0, false
	}
	for _, lane := range v.Args[1:] {
		if lane != v.Args[0] {
			return 0, false
		}
	}
	return v.Args[0].Uint()
}

// Signed returns the value of a ConstInt, sign-extended; of a wider one, the low 64 bits.
func (v *Value) Signed() int64 {
	unused := max(64-v.Type.Bits, 0)
	return int64(v.Bits()) << unused >> unused
}

// Big returns the bit pattern of a ConstInt or ConstFloat of any width, as a new non-negative number.
func (v *Value) Big() *big.Int {
	wide, ok := v.rare().payload.(rawBytes)
	if ok {
		return new(big.Int).SetBytes([]byte(wide))
	}
	return new(big.Int).SetUint64(v.Bits())
}

// Data returns the elements of a ConstData, little-endian.
func (v *Value) Data() string { data, _ := v.rare().payload.(rawBytes); return string(data) }

// DataBits returns the bit pattern of element i of a ConstData.
func (v *Value) DataBits(i int) uint64 {
	size := v.Type.Elem.Bits / 8
	var bits uint64
	for at, element := 0, v.Data()[i*size:][:size]; at < size; at++ {
		bits |= uint64(element[at]) << (8 * at)
	}
	return bits
}
