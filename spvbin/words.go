package spvbin

import (
	"encoding/binary"
	"unsafe"
)

// A large module takes longer to copy than to check, so where it can be, its memory is read as words or as bytes.

func isLittleEndian() bool { return binary.NativeEndian.Uint16([]byte{1, 0}) == 1 }

// copyWords returns the little-endian words of data.
func copyWords(data []byte) []uint32 {
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	return words
}

// viewWords is copyWords, but may share data's memory.
func viewWords(data []byte) []uint32 {
	start := unsafe.Pointer(unsafe.SliceData(data))
	if !isLittleEndian() || uintptr(start)%4 != 0 {
		return copyWords(data)
	}
	return unsafe.Slice((*uint32)(start), len(data)/4)
}

// bytesOf returns words as little-endian bytes, which may share their memory.
func bytesOf(words []uint32) []byte {
	if isLittleEndian() {
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
	}
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	return data
}
