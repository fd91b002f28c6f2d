//go:build !linux

package main

func preferLargePages() {}
