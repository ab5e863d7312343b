//go:build !linux

package main

import "os"

func reserve(*os.File, int64) {}
