package zone

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// systemZones asks the ICU library of Windows 10 and later, which maps Windows' zone names to IANA's.
func systemZones() []string {
	call := windows.NewLazySystemDLL("icu.dll").NewProc("ucal_getDefaultTimeZone")
	if call.Find() != nil {
		return nil
	}
	var name [128]uint16
	var status int32 // above zero is an error
	_, _, _ = call.Call(uintptr(unsafe.Pointer(&name[0])), uintptr(len(name)), uintptr(unsafe.Pointer(&status)))
	if zone := windows.UTF16ToString(name[:]); status <= 0 && zone != "Etc/Unknown" {
		return []string{zone}
	}
	return nil
}
