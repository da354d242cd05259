package statusline

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyATerminalShowsWhatIsWaitedFor(t *testing.T) {
	for width, want := range map[int]string{
		0:  "done\n",
		20: "downloading sh, 0 s|downloading sh, 1 s|done\ndownloading sh, 1 s|",
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			line := New(&out)
			line.width = width
			end := line.Start("downloading shop")
			time.Sleep(1500 * time.Millisecond)
			fmt.Fprintln(line, "done")
			end()
			if got := strings.ReplaceAll(out.String(), "\r\x1b[K", "|"); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
