package remotecache

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/strata-krm/strata/internal/secret"
)

const (
	// downloadTimeout ends a download that trickles. One that stalls ends sooner.
	downloadTimeout = 30 * time.Minute
	maxRedirects    = 10
	retries         = 4
	firstWait       = 250 * time.Millisecond
	// A server that asks for a longer wait is not tried again.
	longestWait = time.Minute
)

// login is how one server is reached.
type login struct {
	username, password string
	// authorities, certificate and key are PEM.
	authorities, certificate, key string
	insecureSkipVerify            bool
	plainHTTP                     bool
	patience                      time.Duration
}

// anonymous returns l without the password.
func (l login) anonymous() login {
	l.username, l.password = "", ""
	return l
}

// client returns a client that tries again when a server is busy or failing. It sends no password.
func (l login) client() (*http.Client, error) {
	config := &tls.Config{InsecureSkipVerify: l.insecureSkipVerify}
	if l.authorities != "" {
		var err error
		if config.RootCAs, err = x509.SystemCertPool(); err != nil {
			return nil, err
		}
		if !config.RootCAs.AppendCertsFromPEM([]byte(l.authorities)) {
			return nil, errors.New("the certificate authorities are not PEM")
		}
	}
	if l.certificate != "" && l.key != "" {
		pair, err := tls.X509KeyPair([]byte(l.certificate), []byte(l.key))
		if err != nil {
			return nil, fmt.Errorf("the client certificate: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	// Some servers call an archive gzip-encoded, and it must not be unpacked on the way.
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: dialer(l.patience),
		TLSClientConfig: config, DisableCompression: true,
	}
	retrying := &retryablehttp.Client{
		// The outer client follows redirects, so that each hop is asked anew whether it gets a password.
		HTTPClient: &http.Client{
			Transport:     transport,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		RetryMax: retries, RetryWaitMin: firstWait, RetryWaitMax: longestWait, Backoff: retryablehttp.DefaultBackoff,
		CheckRetry: isWorthRetrying, ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	return &http.Client{
		Transport: &retryablehttp.RoundTripper{Client: retrying}, Timeout: downloadTimeout,
		CheckRedirect: keepPasswordHome,
	}, nil
}

// keepPasswordHome drops the password on a redirect to another scheme, host or port. Go would send it on to
// another port, and to a subdomain.
func keepPasswordHome(next *http.Request, before []*http.Request) error {
	if originOf(next.URL.String()) != originOf(before[0].URL.String()) {
		next.Header.Del("Authorization")
	}
	if len(before) >= maxRedirects {
		return errors.New("too many redirects")
	}
	return nil
}

func isWorthRetrying(_ context.Context, response *http.Response, _ error) (bool, error) {
	busy := response != nil && (response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= 500)
	return busy && retryablehttp.DefaultBackoff(firstWait, longestWait, 0, response) <= longestWait, nil
}

// get downloads an address, with the password.
func (l login) get(address string) ([]byte, error) {
	client, err := l.client()
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if l.username != "" && l.password != "" {
		request.SetBasicAuth(l.username, l.password)
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", address, response.Status)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxSourceBytes+1))
	if len(body) > maxSourceBytes {
		return nil, errTooLarge
	}
	return body, err
}

func originOf(address string) string {
	scheme, rest, _ := strings.Cut(secret.WithoutLogins(address), "://")
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + host
}
