package remotecache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"time"
)

// DefaultPatience is how long a server may send nothing.
const DefaultPatience = time.Minute

func (d *downloader) patience() time.Duration { return cmp.Or(d.options.Patience, DefaultPatience) }

// explain words a timeout for the user, and leaves other errors as they are.
func (d *downloader) explain(err error) error {
	if cause, ok := errors.AsType[net.Error](err); ok && cause.Timeout() {
		return fmt.Errorf("it timed out; fetch waits %v for a server's next bytes, or as --timeout says", d.patience())
	}
	return err
}

// dialer returns a function that opens connections which fail once nothing has passed for the time of patience.
func dialer(patience time.Duration) func(ctx context.Context, network, address string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		connection, err := (&net.Dialer{Timeout: patience}).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return impatient{connection, patience}, nil
	}
}

type impatient struct {
	net.Conn
	patience time.Duration
}

func (c impatient) Read(data []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience)) // on a closed connection, Read fails too
	return c.Conn.Read(data)
}

func (c impatient) Write(data []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience))
	return c.Conn.Write(data)
}
