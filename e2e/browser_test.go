//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/strata-krm/strata/internal/testkit"
)

// browser is a tab of headless Chromium, driven by the DevTools protocol through a pair of pipes.
type browser struct {
	t        *testing.T
	requests *os.File
	answers  *os.File
	reader   *bufio.Reader
	session  string
	lastID   int

	// asked has the URLs that pages have asked for, and complaints what they logged, threw or opened a dialog with.
	asked, complaints []string
	loaded            bool
}

type params = map[string]any

func openBrowser(t *testing.T) *browser {
	t.Helper()
	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--hide-scrollbars", "--remote-debugging-pipe", "--user-data-dir=" + t.TempDir(),
	}
	if os.Geteuid() == 0 { // Chromium does not start as root with its sandbox
		flags = append(flags, "--no-sandbox")
	}
	theirRequests, requests, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	answers, theirAnswers, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	chromium := exec.Command(testkit.Tool(t, "chromium"), flags...)
	chromium.ExtraFiles = []*os.File{theirRequests, theirAnswers}
	if err := chromium.Start(); err != nil {
		t.Fatal(err)
	}
	theirRequests.Close()
	theirAnswers.Close()
	t.Cleanup(func() {
		requests.Close() // Chromium ends with its pipe
		stuck := time.AfterFunc(time.Minute, func() { _ = chromium.Process.Kill() })
		_ = chromium.Wait()
		stuck.Stop()
		answers.Close()
	})

	b := &browser{t: t, requests: requests, answers: answers, reader: bufio.NewReader(answers)}
	var tab struct{ TargetID, SessionID string }
	b.call("Target.createTarget", params{"url": "about:blank"}, &tab)
	b.call("Target.attachToTarget", params{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.session = tab.SessionID
	for _, domain := range []string{"Page", "Network", "Log", "Runtime"} {
		b.call(domain+".enable", nil, nil)
	}
	b.call("Emulation.setFocusEmulationEnabled", params{"enabled": true}, nil)
	b.resize(1280, 900)
	return b
}

// call sends a command and decodes its result, which may be nil.
func (b *browser) call(method string, arguments params, result any) {
	b.t.Helper()
	b.lastID++
	request := params{"id": b.lastID, "method": method, "params": arguments}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	text, err := json.Marshal(request)
	if err == nil {
		_, err = b.requests.Write(append(text, 0))
	}
	for err == nil {
		if answer := b.read(); answer.ID == b.lastID && answer.Error != nil {
			b.t.Fatalf("%s: %s", method, answer.Error)
		} else if answer.ID == b.lastID {
			if result == nil {
				return
			}
			if err = json.Unmarshal(answer.Result, result); err == nil {
				return
			}
		}
	}
	b.t.Fatalf("%s: %v", method, err)
}

type devToolsMessage struct {
	ID                    int
	Method                string
	Params, Result, Error json.RawMessage
}

// read returns the next message, and notes it if it is an event.
func (b *browser) read() (message devToolsMessage) {
	b.t.Helper()
	_ = b.answers.SetReadDeadline(time.Now().Add(3 * time.Minute)) // without one, the test's own ends it
	text, err := b.reader.ReadBytes(0)
	if err == nil {
		err = json.Unmarshal(text[:len(text)-1], &message)
	}
	if err != nil {
		b.t.Fatalf("no answer from Chromium: %v; complaints: %q", err, b.complaints)
	}
	switch message.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Network.requestWillBeSent":
		var event struct{ Request struct{ URL string } }
		_ = json.Unmarshal(message.Params, &event) // a URL that is missing fails the test too
		b.asked = append(b.asked, event.Request.URL)
	case "Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Page.javascriptDialogOpening":
		b.complaints = append(b.complaints, string(message.Params))
	}
	return message
}

// show opens a page from a file, and holds that it asks for nothing else and that nothing in it goes wrong.
func (b *browser) show(page string) {
	b.t.Helper()
	file := filepath.Join(testkit.WriteFiles(b.t, b.t.TempDir(), map[string]string{"report.html": page}), "report.html")
	address := (&url.URL{Scheme: "file", Path: file}).String()
	b.loaded, b.asked = false, nil
	b.call("Page.navigate", params{"url": address}, nil)
	for !b.loaded {
		b.read()
	}
	b.want("document.readyState", "complete")
	testkit.Same(b.t, strings.Join(b.asked, "\n"), address)
}

// get returns the value of a JavaScript expression as text. In it, $ and $$ query the page as they do in the console.
func (b *browser) get(expression string) string {
	b.t.Helper()
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	b.call("Runtime.evaluate", params{"expression": "String(" + expression + ")", "includeCommandLineAPI": true}, &answer)
	if answer.ExceptionDetails != nil || len(b.complaints) > 0 {
		b.t.Fatalf("%s: %s; complaints: %q", expression, answer.ExceptionDetails, b.complaints)
	}
	return answer.Result.Value
}

func (b *browser) want(expression, want string) {
	b.t.Helper()
	if got := b.get(expression); got != want {
		b.t.Fatalf("%s\n got %q\nwant %q", expression, got, want)
	}
}

// press presses Tab, Enter or the key of one character.
func (b *browser) press(key string) {
	b.t.Helper()
	event := params{"type": "keyDown", "key": key, "text": key}
	switch key {
	case "Tab":
		event["windowsVirtualKeyCode"], event["text"] = 9, ""
	case "Enter":
		event["windowsVirtualKeyCode"], event["text"] = 13, "\r"
	}
	b.call("Input.dispatchKeyEvent", event, nil)
	b.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key}, nil)
}

// tabTo presses Tab until the element with the focus matches a selector.
func (b *browser) tabTo(selector string) {
	b.t.Helper()
	for range 200 {
		if b.press("Tab"); b.get("document.activeElement.matches(`"+selector+"`)") == "true" {
			return
		}
	}
	b.t.Fatalf("the keyboard does not reach %s", selector)
}

func (b *browser) resize(width, height int) {
	b.call("Emulation.setDeviceMetricsOverride",
		params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
}

func (b *browser) prefer(scheme string) {
	b.call("Emulation.setEmulatedMedia",
		params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
}

func (b *browser) screenshot() []byte {
	var picture struct{ Data []byte }
	b.call("Page.captureScreenshot", params{"format": "png"}, &picture)
	return picture.Data
}
