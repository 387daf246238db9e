package heap

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

func adviseHuge(room []byte) {
	page := uintptr(os.Getpagesize())
	skip := -uintptr(unsafe.Pointer(&room[0])) % page
	_ = unix.Madvise(room[skip:], unix.MADV_HUGEPAGE) // Only advice: the kernel may lack huge pages.
}
