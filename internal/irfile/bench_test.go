package irfile_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/llspv/llspv/internal/dialect/pointee"
	"github.com/llspv/llspv/internal/irfile"
	"github.com/llspv/llspv/internal/irfile/release"
	"github.com/llspv/llspv/internal/llvm/bitcode"
	"github.com/llspv/llspv/internal/llvm/ir"
	"github.com/llspv/llspv/internal/llvm/text"
	"github.com/llspv/llspv/internal/testing/judge"
)

// stage is one step of reading or writing. One that changes the module gets a fresh one each time.
type stage struct {
	name    string
	changes bool
	run     func(m *ir.Module) error
}

func errorOf[T any](_ T, err error) error { return err }

func BenchmarkStage(b *testing.B) {
	const target = 19
	for _, name := range []string{"darktable", "hashcat", "libclc"} {
		ctx, input := b.Context(), judge.Bench(b, name+".bc")
		source := convert(b, input, irfile.Output{Release: target, Text: true})
		converted := read(b, input)
		err := release.Convert(converted, target, false)
		if err != nil {
			b.Fatal(err)
		}
		for _, s := range []stage{
			{"decode", false, func(*ir.Module) error { return errorOf(bitcode.Read(ctx, input)) }},
			{"parse", false, func(*ir.Module) error { return errorOf(text.Parse(ctx, source)) }},
			{"verify", false, ir.Verify},
			{"pointee", true, pointee.Apply},
			{"convert", true, func(m *ir.Module) error { return release.Convert(m, target, false) }},
			{"encode", false, func(m *ir.Module) error { return errorOf(bitcode.Write(ctx, m, target)) }},
			{"print", false, func(m *ir.Module) error { return errorOf(text.Print(ctx, m, target)) }},
		} {
			b.Run(name+"/"+s.name, func(b *testing.B) {
				b.ReportAllocs()
				for m := converted; b.Loop(); {
					if s.changes {
						b.StopTimer()
						m = read(b, input)
						b.StartTimer()
					}
					err := s.run(m)
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// BenchmarkAgainstLLVM runs llspv opt and LLVM's own tool in turns, as whole processes, and reports how many times faster ours is.
func BenchmarkAgainstLLVM(b *testing.B) {
	dir, binary := b.TempDir(), judge.File(b, "corpus/bench/libclc.bc")
	ours, source, output := filepath.Join(dir, "llspv"), filepath.Join(dir, "libclc.ll"), filepath.Join(dir, "output")
	judge.Run(b, nil, "go", "build", "-o", ours, "../../cmd/llspv")
	judge.Run(b, nil, "llvm-dis-19", binary, "-o", source)
	for _, c := range []struct {
		peer, input string
		flags       []string
	}{{"opt-19", binary, nil}, {"llvm-as-19", source, nil}, {"llvm-dis-19", binary, []string{"-S"}}} {
		b.Run(c.peer, func(b *testing.B) {
			var we, they usage
			for peer := judge.Find(b, c.peer); b.Loop(); {
				we.run(b, ours, append([]string{"opt", "--llvm-version=19", c.input, "-o", output}, c.flags...)...)
				they.run(b, peer, c.input, "-o", output)
			}
			b.ReportMetric(float64(we.wall)/float64(b.N), "ns/op")
			b.ReportMetric(float64(they.wall)/float64(we.wall), "wall-ratio")
			b.ReportMetric(float64(they.cpu)/float64(we.cpu), "cpu-ratio")
		})
	}
}

// usage sums the time of some processes.
type usage struct{ wall, cpu time.Duration }

func (u *usage) run(b *testing.B, program string, args ...string) {
	var said bytes.Buffer
	command, start := exec.CommandContext(b.Context(), program, args...), time.Now()
	command.Stdout, command.Stderr = os.Stdout, &said
	err := command.Run()
	if err != nil {
		b.Fatalf("%s: %v\n%s", program, err, &said)
	}
	u.wall += time.Since(start)
	u.cpu += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}
