package kustomize

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/strata-krm/strata/internal/sys/scratch"
)

// RelayCommand is the hidden command of the program that calls Relay.
const RelayCommand = "relay"

// relay lets a function run in this process, although kustomize can only start a program.
// The program is this one again. It passes its input to a socket, and the answer back.
type relay struct {
	dir      *scratch.Dir
	listener net.Listener
	serving  sync.WaitGroup
	program  string
	// root has the empty directories that the program is started in.
	root string
}

func listen(answer func(dir string, input io.Reader) []byte) (*relay, error) {
	r := &relay{}
	var err error
	if r.program, err = os.Executable(); err != nil {
		return nil, err
	}
	r.dir, err = scratch.New(context.Background(), "strata-", func(_ context.Context, dir string) (err error) {
		if dir, err = filepath.EvalSymlinks(dir); err != nil { // as the program will name its directory
			return err
		}
		r.root = filepath.Join(dir, "top")
		r.listener, err = net.Listen("unix", filepath.Join(dir, "s"))
		return err
	})
	if err != nil {
		return nil, err
	}
	r.serving.Go(func() { r.serve(answer) })
	return r, nil
}

func (r *relay) close() {
	r.listener.Close()
	r.serving.Wait()
	r.dir.Close()
}

// serve answers each run of the program, which has the directory of its kustomization. No answer makes it fail.
func (r *relay) serve(answer func(dir string, input io.Reader) []byte) {
	for {
		connection, err := r.listener.Accept()
		if err != nil {
			return
		}
		input := bufio.NewReader(connection)
		if dir, err := input.ReadString(0); err == nil {
			_, _ = connection.Write(answer(strings.TrimSuffix(dir, "\x00"), input)) // a short answer fails in kustomize
		}
		connection.Close()
	}
}

// Relay is the function that kustomize starts: it has the process that listens at socket answer for it.
func Relay(socket string, stdin io.Reader, stdout io.Writer) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	connection, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return err
	}
	defer connection.Close()
	_, err = io.Copy(connection, io.MultiReader(strings.NewReader(dir+"\x00"), stdin))
	if err = errors.Join(err, connection.CloseWrite()); err != nil {
		return err
	}
	size, err := io.Copy(stdout, connection)
	if err == nil && size == 0 {
		return fmt.Errorf("%s gave no answer", socket)
	}
	return err
}
