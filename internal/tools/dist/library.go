package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const librarySource = "./cmd/libllspv"

// libraryForm is how one system names and links a library.
type libraryForm struct {
	shared          string
	linkerFlags     string // give the shared library its name, so that programs do not record its path
	systemLibraries string // what the static one needs
}

func libraryFormOf(system string) (form libraryForm, ok bool) {
	switch system {
	case "linux":
		return libraryForm{"libllspv.so", "-Wl,-soname,libllspv.so", "-pthread"}, true
	case "darwin":
		return libraryForm{"libllspv.dylib", "-Wl,-install_name,@rpath/libllspv.dylib",
			"-framework CoreFoundation"}, true
	}
	return libraryForm{}, false
}

// compilerVariable names the variable that holds the C compiler for another platform, as CC_FOR_linux_arm64 does.
func compilerVariable(system, arch string) string { return "CC_FOR_" + system + "_" + arch }

// canBuildLibrary reports whether a platform has a form of the library, and there should be a C compiler for it.
func canBuildLibrary(system, arch string) bool {
	_, hasForm := libraryFormOf(system)
	isOwn := system == runtime.GOOS && arch == runtime.GOARCH
	return hasForm && (isOwn || os.Getenv(compilerVariable(system, arch)) != "")
}

// installLibrary puts the shared and the static library under prefix, with the files by which builds find them.
func installLibrary(prefix, version, system, arch string) error {
	form, ok := libraryFormOf(system)
	if !ok {
		return fmt.Errorf("the C library is not built for %s", system)
	}
	env := append(os.Environ(), "CGO_ENABLED=1", "GOOS="+system, "GOARCH="+arch)
	compiler := os.Getenv(compilerVariable(system, arch))
	if compiler != "" {
		env = append(env, "CC="+compiler)
	}
	for _, build := range [...]struct{ mode, name, flags string }{
		{"c-shared", form.shared, "-s -w -extldflags=" + form.linkerFlags},
		{"c-archive", "libllspv.a", "-s -w"},
	} {
		output := filepath.Join(prefix, "lib", build.name)
		compile := exec.Command("go", "build", "-trimpath", "-buildmode="+build.mode, "-ldflags="+build.flags,
			"-pgo=cmd/llspv/default.pgo", "-o", output, librarySource)
		compile.Env, compile.Stderr = env, os.Stderr
		err := compile.Run()
		if err != nil {
			return fmt.Errorf("cannot build %s, which needs a C compiler: %w", build.name, err)
		}
		err = os.RemoveAll(filepath.Join(prefix, "lib", "libllspv.h"))
		if err != nil { // cgo's own header
			return err
		}
	}
	return installDescriptions(prefix, strings.NewReplacer(
		"@VERSION@", strings.TrimPrefix(version, "v"), "@SHARED@", form.shared, "@SYSTEM_LIBRARIES@",
		form.systemLibraries,
	))
}

func installDescriptions(prefix string, blanks *strings.Replacer) error {
	for _, file := range [...]struct{ source, folder string }{
		{"llspv.h", "include"}, {"llspv.pc.in", "lib/pkgconfig"}, {"llspvConfig.cmake.in", "lib/cmake/llspv"},
	} {
		text, err := os.ReadFile(filepath.Join(librarySource, file.source))
		if err != nil {
			return err
		}
		folder := filepath.Join(prefix, file.folder)
		err = os.MkdirAll(folder, 0o777)
		if err != nil {
			return err
		}
		path := filepath.Join(folder, strings.TrimSuffix(file.source, ".in"))
		err = os.WriteFile(path, []byte(blanks.Replace(string(text))), 0o666)
		if err != nil {
			return err
		}
	}
	return nil
}
