//go:build !windows

package main

func systemZone() string { return zoneOfFile("/etc/localtime") }
