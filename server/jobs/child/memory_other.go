//go:build !linux

package child

import (
	"fmt"
	"os/exec"
	"strconv"
)

// residentBytes returns the memory that a process occupies, C's included, or 0 once it has ended.
func residentBytes(pid int) int64 {
	var kibibytes int64
	status, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	_, _ = fmt.Sscan(string(status), &kibibytes)
	return kibibytes << 10
}
