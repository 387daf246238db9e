package heap

import (
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// adviseHuge takes the room in pieces. The runtime clears all of a piece if some of it was used
// before, and the kernel refuses one that is larger than the machine's memory.
func adviseHuge(size int64) {
	const piece = 16 << 20
	page := uintptr(os.Getpagesize())
	var room [][]byte
	for ; size > 0; size -= piece {
		bytes := make([]byte, piece)
		skip := -uintptr(unsafe.Pointer(&bytes[0])) % page
		_ = unix.Madvise(bytes[skip:], unix.MADV_HUGEPAGE) // Only advice: the kernel may lack huge pages.
		room = append(room, bytes)
	}
	runtime.KeepAlive(room)
}
