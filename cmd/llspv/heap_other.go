//go:build !linux

package main

func useHugePages(int) {}

func faultAhead(int) {}
