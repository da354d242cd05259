package kustomize

import "testing"

func TestRemoteKnowsEveryFormOfRepository(t *testing.T) {
	for _, target := range []string{
		"https://git.example/a/b", "HTTP://git.example/a.yaml", "ssh://git.example/a/b", "file:///a/b", "git::git.example/a",
		"git@git.example:a/b", "me@git.example/a/b", "github.com/a/b", "GitHub.com:a/b",
	} {
		if !remote.MatchString(target) {
			t.Errorf("%s is taken for a file", target)
		}
	}
	for _, target := range []string{"../base", "http.yaml", "https/route.yaml", "getty@.service", "units/getty@tty1/a.yaml", "github.com.yaml"} {
		if remote.MatchString(target) {
			t.Errorf("%s is taken for remote", target)
		}
	}
}
