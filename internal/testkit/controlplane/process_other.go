//go:build !linux

package controlplane

import "syscall"

// diesWithParent has no equivalent here: only the test's cleanup stops a process.
func diesWithParent() *syscall.SysProcAttr { return nil }
