//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const earlierOutput = "an earlier output"

// folderWithOutput returns a folder that holds only out.spv, with earlierOutput in it.
func folderWithOutput(t *testing.T) (folder, output string) {
	t.Helper()
	folder = t.TempDir()
	output = filepath.Join(folder, "out.spv")
	writeFile(t, output, earlierOutput)
	return folder, output
}

func wantNothingLost(t *testing.T, folder string) {
	t.Helper()
	files, err := os.ReadDir(folder)
	if err != nil || len(files) != 1 {
		t.Errorf("the folder holds %v (%v), want only out.spv", files, err)
	}
	got := readFile(t, filepath.Join(folder, "out.spv"))
	if got != earlierOutput {
		t.Errorf("the earlier output became %d other bytes", len(got))
	}
}

func wantRefusal(t *testing.T, command *exec.Cmd, message string) {
	t.Helper()
	said, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != 1 || !strings.Contains(string(said), message) {
		t.Errorf("got %v and %q, want status 1 and %q", command.ProcessState, said, message)
	}
}

// A limit on the size of files stops a write halfway, as a full disk does.
func TestFullDiskLosesNothing(t *testing.T) {
	folder, output := folderWithOutput(t)
	command := exec.Command("sh", "-c", `ulimit -f 1 && exec llspv "$0" -o "$1"`,
		repository(t, "examples/saxpy.ll"), output)
	wantRefusal(t, command, "cannot write the output: file too large")
	wantNothingLost(t, folder)
}

func TestUnwritableFolderLosesNothing(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root may write anywhere")
	}
	folder, output := folderWithOutput(t)
	check(t, os.Chmod(folder, 0o555))
	defer func() { check(t, os.Chmod(folder, 0o755)) }()
	wantRefusal(t, exec.Command("llspv", repository(t, "examples/saxpy.ll"), "-o", output),
		"cannot write the output: permission denied")
	wantNothingLost(t, folder)
}

func TestClosedPipeIsAFailure(t *testing.T) {
	reader, writer, err := os.Pipe()
	check(t, err)
	check(t, reader.Close())
	defer writer.Close()
	var said bytes.Buffer
	command := exec.Command("llspv", repository(t, "examples/saxpy.ll"), "-o", "-")
	command.Stdout, command.Stderr = writer, &said
	err = command.Run()
	if err == nil || strings.Contains(said.String(), "goroutine") {
		t.Errorf("got %v and %q, want a quiet failure", err, &said)
	}
}

func TestOutputKeepsItsPermissions(t *testing.T) {
	_, output := folderWithOutput(t)
	check(t, os.Chmod(output, 0o640))
	mustRun(t, exec.Command("llspv", repository(t, "examples/saxpy.ll"), "-o", output))
	info, err := os.Stat(output)
	if err != nil || info.Mode() != 0o640 || readFile(t, output) == earlierOutput {
		t.Errorf("got %v (%v), want a new file of mode 640", info, err)
	}
}

// The run spends much of its time writing, so that some interrupts fall within a write.
func TestInterruptLeavesOnlyWholeFiles(t *testing.T) {
	example, inputs := repository(t, "examples/saxpy.ll"), t.TempDir()
	whole := mustRun(t, exec.Command("llspv", example, "-o", "-"))
	var args []string
	for i := range 2000 {
		args = append(args, filepath.Join(inputs, fmt.Sprint(i, ".ll")))
		check(t, os.Symlink(example, args[i]))
	}
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGTERM, syscall.SIGHUP} {
		folder := t.TempDir()
		command := exec.Command("llspv", append(args, "--output-dir", folder)...)
		check(t, command.Start())
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			_, err := os.Stat(filepath.Join(folder, "3.spv"))
			if err == nil {
				break
			}
		}
		check(t, command.Process.Signal(signal))
		ended := command.Wait()
		files, err := os.ReadDir(folder)
		check(t, err)
		if len(files) == 0 || ended == nil && len(files) < len(args) {
			t.Errorf("%v: %d files were written, and the run ended with %v", signal, len(files), ended)
		}
		for _, file := range files {
			if filepath.Ext(file.Name()) != ".spv" || readFile(t, filepath.Join(folder, file.Name())) != whole {
				t.Errorf("%v left %s, which is not a whole output", signal, file.Name())
			}
		}
	}
}

func TestInterruptEndsAnAuditedTranslator(t *testing.T) {
	folder, scratch := t.TempDir(), t.TempDir()
	hanging := filepath.Join(folder, "hanging.sh")
	writeFile(t, hanging, "kill -TERM $PPID; exec sleep 600")
	command := exec.Command("llspv", "roundtrip", "--translator", "sh "+hanging, repository(t, "examples/saxpy.ll"))
	command.Env = append(os.Environ(), "TMPDIR="+scratch)
	said, _ := command.CombinedOutput()
	left, err := os.ReadDir(scratch)
	if err != nil || len(left) > 0 || len(said) > 0 || command.ProcessState.String() != "signal: terminated" {
		t.Errorf("the run ended with %v, said %q and left %v (%v)", command.ProcessState, said, left, err)
	}
}
