package main

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// systemZone asks the ICU that Windows has had since version 1903 for the IANA
// name. Go's Local would apply this year's daylight rule to every year there,
// so without a name times that have no zone are a question.
func systemZone() string {
	defaultZone := windows.NewLazySystemDLL("icu.dll").NewProc("ucal_getDefaultTimeZone")
	if defaultZone.Find() != nil {
		return ""
	}
	var name [128]uint16
	var status int32 // above zero is a failure
	_, _, _ = defaultZone.Call(uintptr(unsafe.Pointer(&name[0])), uintptr(len(name)-1), uintptr(unsafe.Pointer(&status)))
	if zone := windows.UTF16ToString(name[:]); status <= 0 && isZone(zone) {
		return zone
	}
	return ""
}
