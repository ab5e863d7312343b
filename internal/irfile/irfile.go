// Package irfile reads and writes LLVM IR of any release, as text or as bitcode.
// What it reads is upgraded and verified, and what it writes is first converted
// to what the chosen release can hold.
package irfile

import (
	"cmp"
	"context"

	"github.com/llspv/llspv/internal/base/limit"
	"github.com/llspv/llspv/internal/irfile/release"
	"github.com/llspv/llspv/internal/llvm/bitcode"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/text"
)

// DefaultRelease is for a module that never was IR. Every later LLVM reads what is written for it.
const DefaultRelease ir.Release = 17

// Read reads, upgrades and verifies a module. For a file that is not IR, the error says what it is.
func Read(ctx context.Context, data []byte) (*ir.Module, error) {
	if len(data) > limit.InputBytes {
		return nil, limit.Exceeded(0, "the input's size in bytes", uint64(len(data)), limit.InputBytes)
	}
	m, err := decode(ctx, data)
	if err != nil {
		return nil, err
	}
	release.Upgrade(m)
	err = cmp.Or(ir.Verify(m), ctx.Err())
	if err != nil {
		return nil, err
	}
	return m, nil
}

func decode(ctx context.Context, data []byte) (*ir.Module, error) {
	if bitcode.Is(data) {
		return bitcode.Read(ctx, data)
	}
	err := refuseBinary(data)
	if err != nil {
		return nil, err
	}
	m, err := text.Parse(ctx, data)
	if err != nil && ctx.Err() == nil {
		other := refuseText(data)
		if other != nil {
			return nil, other
		}
	}
	return m, err
}

// Output says what Write makes.
type Output struct {
	Release ir.Release // zero means [ReleaseFor] the module
	Text    bool
}

// Write converts m, in place, and encodes it. Pointers are typed for LLVM 14, and for 15 if m's are.
func Write(ctx context.Context, m *ir.Module, out Output) ([]byte, error) {
	target := out.Release
	if target == 0 {
		target = ReleaseFor(m)
	}
	err := release.Convert(m, target, IsTyped(target, m.Typed))
	if err != nil {
		return nil, err
	}
	if out.Text {
		return text.Print(ctx, m, target)
	}
	return bitcode.Write(ctx, m, target)
}

// ReleaseFor returns the release to write m for when none is named: the nearest
// to its producer's or, if the input did not name that, the oldest that holds all of m.
func ReleaseFor(m *ir.Module) ir.Release {
	if m.Release == 0 {
		return release.Oldest(m)
	}
	return min(max(m.Release, release.First), release.Last)
}

// IsTyped reports whether Write uses typed pointers for a release, given whether the module has them.
func IsTyped(target ir.Release, typedModule bool) bool {
	return target < ir.OpaquePointersSince || target == ir.OpaquePointersSince && typedModule
}
