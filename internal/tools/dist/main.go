// Dist builds the release archives: a static llspv with its licence, manual and examples,
// for Linux, macOS and Windows on amd64 and arm64. From the repository's root:
//
//	go run ./internal/tools/dist [-version v1.2.3] [-o dist] [OS/ARCH...]
//
// The archive for this platform also has the C library, and so has one whose C compiler is named by a variable
// such as CC_FOR_linux_arm64. This builds only the library, and installs it:
//
//	go run ./internal/tools/dist -prefix DIR
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the version to stamp in (default: what git describe says)")
	output := flag.String("o", "dist", "the folder for the archives")
	prefix := flag.String("prefix", "", "install the C library in this folder, and build no archive")
	flag.Parse()
	stamp, err := chooseVersion(*version)
	switch {
	case err != nil:
	case *prefix != "":
		err = installLibrary(*prefix, stamp, runtime.GOOS, runtime.GOARCH)
	default:
		err = release(stamp, *output, flag.Args())
	}
	if err != nil {
		log.Fatal("dist: ", err)
	}
}

func chooseVersion(given string) (string, error) {
	if given != "" {
		return given, nil
	}
	described, err := exec.Command("git", "describe", "--tags", "--always", "--dirty").Output()
	if err != nil {
		return "", fmt.Errorf("git cannot name the version, so give it with -version: %w", err)
	}
	return strings.TrimSpace(string(described)), nil
}

func release(version, output string, platforms []string) error {
	if len(platforms) == 0 {
		platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64",
			"windows/arm64"}
	}
	err := os.MkdirAll(output, 0o777)
	if err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		name, archive, err := build(version, platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		err = os.WriteFile(filepath.Join(output, name), archive, 0o666)
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(output, name))
	}
	return os.WriteFile(filepath.Join(output, "SHA256SUMS"), sums, 0o666)
}

// build returns the name and the contents of one platform's archive, which holds one folder of the same name.
func build(version, platform string) (name string, archive []byte, err error) {
	system, arch, _ := strings.Cut(platform, "/")
	name = strings.Join([]string{"llspv", version, system, arch}, "_")
	stage, err := os.MkdirTemp("", "llspv-dist")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	folder := filepath.Join(stage, name)
	err = copyDocuments(folder)
	if err != nil {
		return "", nil, err
	}
	compile := exec.Command("go", "build", "-trimpath",
		"-ldflags=-s -w -X main.version="+version, "-o", folder, "./cmd/llspv")
	compile.Env, compile.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	err = compile.Run()
	if err != nil {
		return "", nil, err
	}
	if !canBuildLibrary(system, arch) {
		log.Printf("dist: the archive for %s has no C library", platform)
	} else {
		err = installLibrary(folder, version, system, arch)
	}
	if err != nil {
		return "", nil, err
	}
	if system == "windows" {
		archive, err = zipOf(os.DirFS(stage))
		return name + ".zip", archive, err
	}
	archive, err = tarOf(os.DirFS(stage))
	return name + ".tar.gz", archive, err
}

func copyDocuments(folder string) error {
	for _, name := range []string{"docs", "examples"} {
		err := os.CopyFS(filepath.Join(folder, name), os.DirFS(name))
		if err != nil {
			return err
		}
	}
	for _, name := range []string{"LICENSE", "README.md"} {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		err = os.WriteFile(filepath.Join(folder, name), text, 0o666)
		if err != nil {
			return err
		}
	}
	return nil
}

func zipOf(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	err := cmp.Or(archive.AddFS(files), archive.Close())
	return out.Bytes(), err
}

func tarOf(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	err := cmp.Or(archive.AddFS(files), archive.Close(), compressed.Close())
	return out.Bytes(), err
}
