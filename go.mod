module github.com/llspv/llspv

go 1.26.0

require (
	github.com/ebitengine/purego v0.11.3
	github.com/go-air/gini v1.0.4
	github.com/pkg/diff v0.0.0-20241224192749-4e6772a4315c
	github.com/rogpeppe/go-internal v1.16.0
	github.com/xrash/smetrics v0.0.0-20240521201337-686a1a2994c1
	golang.org/x/term v0.49.0
	pgregory.net/rapid v1.3.0
)

require (
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/tools v0.26.0 // indirect
)
