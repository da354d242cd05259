package testkit

import (
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"
)

// Property checks a property with a fixed seed, so that runs repeat. RAPID_SEED
// picks another seed, and RAPID_CHECKS the number of cases.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	settings := map[string]string{"rapid.nofailfile": "true"}
	if os.Getenv("RAPID_SEED") == "" {
		settings["rapid.seed"] = "1"
	}
	for name, value := range settings {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
