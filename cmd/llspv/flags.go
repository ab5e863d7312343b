package main

// modeFlags choose what a translation reads and writes.
func modeFlags() []option {
	return []option{
		{name: "r", usage: "translate SPIR-V to LLVM IR", set: toggle(func(s *settings, on bool) { s.toLLVM = on })},
		{name: "s", usage: "write the legalized IR that would be translated",
			set: toggle(func(s *settings, on bool) { s.regularize = on })},
		{name: "to-text", usage: "convert SPIR-V to llvm-spirv's text form",
			set: toggle(func(s *settings, on bool) { s.toText = on })},
		{name: "to-binary", usage: "convert SPIR-V to a binary",
			set: toggle(func(s *settings, on bool) { s.toBinary = on })},
		{
			name: "spec-const-info", usage: "list the specialization constants of a SPIR-V module",
			set: toggle(func(s *settings, on bool) { s.listSpecConstants = on }),
		},
		{
			name: "spirv-print-report", usage: "list the version, capabilities and extensions of a SPIR-V module",
			set: toggle(func(s *settings, on bool) { s.report = on }),
		},
	}
}

// outputFlags serve the commands that turn each input into one file.
func outputFlags() []option {
	return []option{
		{name: "o", value: "FILE", usage: "write to FILE; - is standard output",
			set: text(func(s *settings, value string) { s.output = value })},
		{
			name: "output-dir", value: "DIR", usage: "take many inputs, in parallel, and write to DIR",
			set: text(func(s *settings, value string) { s.outputDir = value }),
		},
		{name: "time-passes", usage: "print how long each stage took",
			set: toggle(func(s *settings, on bool) { s.timePasses = on })},
		{
			name: "print-after", value: "PASS,...", usage: "print the IR after these passes, to standard error",
			set: text(func(s *settings, value string) { s.printAfter = append(s.printAfter, passNames(value)...) }),
		},
		{name: "verify-each", usage: "verify the IR after each pass",
			set: toggle(func(s *settings, on bool) { s.Forward.VerifyEach = on })},
	}
}
