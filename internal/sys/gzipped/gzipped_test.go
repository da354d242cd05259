package gzipped

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTheQuickSizeIsAnUpperBound(t *testing.T) {
	random := make([]byte, 200_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	var manifests strings.Builder
	for i, b := range random[:20_000] {
		fmt.Fprintf(&manifests, "- name: app-%d\n  image: example.com/app:%d\n", i, b)
	}
	for name, text := range map[string]string{
		"random": string(random), "base64": base64.StdEncoding.EncodeToString(random),
		"hex": hex.EncodeToString(random), "manifests": manifests.String(),
	} {
		quick, thorough := Size(strings.NewReader(text), Quick), Size(strings.NewReader(text), Thorough)
		if float64(quick) < 0.99*float64(thorough) || thorough > int64(len(text))+100 || thorough < 50_000 {
			t.Errorf("%s: %d bytes come to %d quickly, and to %d thoroughly", name, len(text), quick, thorough)
		}
	}
}
