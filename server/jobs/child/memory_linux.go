package child

import (
	"fmt"
	"os"
)

// residentBytes returns the memory that a process occupies, C's included, or 0 once it has ended.
func residentBytes(pid int) int64 {
	var mapped, resident int64
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(status), &mapped, &resident)
	return resident * int64(os.Getpagesize())
}
