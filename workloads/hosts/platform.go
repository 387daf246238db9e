package hosts

import (
	"slices"
	"strings"
	"unicode"
)

// OS is a family of operating systems.
type OS uint8

// Android counts as Linux.
const (
	UnknownOS OS = iota
	Windows
	Linux
	MacOS
	OtherOS
)

// Vendor is a maker of processors.
type Vendor uint8

// Apple's own processors count as ARM.
const (
	UnknownVendor Vendor = iota
	Intel
	AMD
	ARM
	OtherVendor
)

func (os OS) String() string { return [...]string{"unknown", "windows", "linux", "macos", "other"}[os] }

func (v Vendor) String() string { return [...]string{"unknown", "intel", "amd", "arm", "other"}[v] }

// These hold how the words start that give a family away.
var (
	osWords = [][]string{
		Windows: {"win", "microsoft"},
		Linux:   {"linux", "android", "ubuntu", "debian", "fedora", "centos", "rhel", "suse", "opensuse"},
		MacOS:   {"darwin", "mac", "osx"},
	}
	vendorWords = [][]string{
		Intel: {"intel", "genuineintel"},
		AMD:   {"amd", "authenticamd", "advanced"},
		ARM:   {"arm", "aarch", "apple", "qualcomm"},
	}
)

// ParseOS finds the family in a name such as "Microsoft Windows XP".
func ParseOS(name string) OS { return OS(family(name, osWords)) }

// ParseVendor finds the maker in a name such as "GenuineIntel".
func ParseVendor(name string) Vendor { return Vendor(family(name, vendorWords)) }

// family returns 0 for no name, and len(starts) for one that it does not know.
func family(name string, starts [][]string) int {
	if name == "" {
		return 0
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(c rune) bool { return !unicode.IsLetter(c) }) {
		begins := func(start string) bool { return strings.HasPrefix(word, start) }
		if i := slices.IndexFunc(starts, func(list []string) bool { return slices.ContainsFunc(list, begins) }); i >= 0 {
			return i
		}
	}
	return len(starts)
}
