package cli_test

import (
	"io"
	"strings"
	"testing"

	"github.com/strata-krm/strata/internal/cli"
)

func TestLiveAndWatchRefuseAWrongCommandLine(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, test := range []struct {
		args, says string
		code       int
	}{
		{". --watch", "name it with --out", 2},
		{". --watch --out out --check", "give one of them", 2},
		{"- --watch --out out", "not standard input", 2},
		{". --watch --out out --cluster a", "--clusters file", 2},
		{"absent --watch --out out", "absent", 1},
		{". --context prod", "add --live", 2},
		{". --live --kubeconfig absent", "reading the kubeconfig", 1},
	} {
		var stderr strings.Builder
		code := cli.Run(strings.Fields("render "+test.args), strings.NewReader(""), io.Discard, &stderr)
		if code != test.code || !strings.Contains(stderr.String(), test.says) {
			t.Errorf("render %s: exit %d, %s", test.args, code, &stderr)
		}
	}
}
