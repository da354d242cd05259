package hugepages

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

// A new Go runtime may place its heap in some other way, and leave the advice without effect.
func TestTheNextAllocationsLieInTheAdvisedBlock(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no transparent huge pages")
	}
	block := make([]byte, startupHeap/4)
	flags := mappingFlags(t, uintptr(unsafe.Pointer(&block[len(block)/2])))
	if !slices.Contains(flags, "hg") {
		t.Errorf("the mapping has the flags %v, want hg among them", flags)
	}
}

func mappingFlags(t *testing.T, address uintptr) []string {
	t.Helper()
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	inside := false
	for line := range strings.Lines(string(mappings)) {
		var start, end uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err == nil {
			inside = start <= address && address < end
		}
		if flags, found := strings.CutPrefix(line, "VmFlags:"); found && inside {
			return strings.Fields(flags)
		}
	}
	return nil
}
