//go:build !linux

package heap

func adviseHuge(int64) {}
