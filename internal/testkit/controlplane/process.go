package controlplane

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/strata-krm/strata/internal/testkit"
)

const logTail = 2000 // bytes of a program's log that a failed test shows

type process struct {
	command *exec.Cmd
	log     string
	exited  chan struct{}
}

func start(t testing.TB, dir, name string, args ...string) *process {
	t.Helper()
	return startWith(t, dir, name, name, nil, args...)
}

// startWith gives a program only env: no proxy, kubeconfig or cluster of the machine's. Role names its log.
func startWith(t testing.TB, dir, name, role string, env []string, args ...string) *process {
	t.Helper()
	p := &process{
		command: exec.Command(testkit.Tool(t, name), args...), log: filepath.Join(dir, role+".log"),
		exited: make(chan struct{}),
	}
	log, err := os.Create(p.log)
	must(t, err)
	defer log.Close()
	p.command.Dir, p.command.Stdout, p.command.Stderr = dir, log, log
	p.command.Env = append([]string{}, env...)
	p.command.SysProcAttr = diesWithParent()

	started := make(chan error)
	go func() {
		runtime.LockOSThread() // the parent, to the kernel, is the thread that started the child
		defer close(p.exited)
		err := p.command.Start()
		if started <- err; err == nil {
			_ = p.command.Wait() // it ends by being killed
		}
	}()
	must(t, <-started)
	return p
}

func (p *process) kill() {
	_ = p.command.Process.Kill() // fails only if it has exited
	<-p.exited
}

// finish stops the process, and shows the end of its log if the test has failed.
func (p *process) finish(t testing.TB) {
	select {
	case <-p.exited:
		t.Errorf("%s exited before the test ended: %v", p.command.Path, p.command.ProcessState)
	default:
		p.kill()
	}
	if text, err := os.ReadFile(p.log); err == nil && t.Failed() {
		t.Logf("the end of %s:\n%s", filepath.Base(p.log), text[max(0, len(text)-logTail):])
	}
}
