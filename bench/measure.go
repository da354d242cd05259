//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// command is one run of a program.
type command struct {
	args          []string
	stdin, stdout string
	// mayFail allows the exit code 1, which a real repository's findings give.
	mayFail bool
	// before is called ahead of each run, and is not measured.
	before func()
}

// cost is what a run took.
type cost struct {
	Time   time.Duration
	CPU    time.Duration // user and system, of the program and those that it has waited for
	Memory int64         // peak resident bytes
	Code   int
}

func (c cost) String() string {
	return fmt.Sprintf("%.1f ms, %d ms CPU, %d MB", c.Time.Seconds()*1000, c.CPU.Milliseconds(), c.Memory>>20)
}

const (
	// A program is run again until it has had this many runs or this much time.
	enoughRuns = 15
	timeToEach = 3 * time.Second
	// A slow program has a few runs all the same, unless they would take this long.
	fewRuns        = 3
	mostTimeToEach = 20 * time.Second
	// Quick programs go on for this long together, so that one slow second of the machine does not set their medians.
	leastTime = 2 * time.Second

	observeFlag = "-observe"
)

// inTurn runs two commands alternately, and returns the median cost of each.
func inTurn(first, second command) (cost, cost) {
	var costs [2][]cost
	var spent [2]time.Duration
	for runs := 0; runs < enoughRuns || spent[0]+spent[1] < leastTime; runs++ {
		for i, c := range []command{first, second} {
			if spent[i] < timeToEach || runs < fewRuns && spent[i] < mostTimeToEach {
				took := c.run()
				costs[i], spent[i] = append(costs[i], took), spent[i]+took.Time
			}
		}
	}
	return median(costs[0]), median(costs[1])
}

func median(costs []cost) cost {
	var times, cpus []time.Duration
	var peaks []int64
	for _, c := range costs {
		times, cpus, peaks = append(times, c.Time), append(cpus, c.CPU), append(peaks, c.Memory)
	}
	slices.Sort(times)
	slices.Sort(cpus)
	slices.Sort(peaks)
	return cost{Time: times[len(costs)/2], CPU: cpus[len(costs)/2], Memory: peaks[len(costs)/2]}
}

// run starts the program through a fresh copy of this one, because Linux counts a parent's peak
// memory into its child's.
func (c command) run() cost {
	if c.before != nil {
		c.before()
	}
	var stderr strings.Builder
	observer := exec.Command(get(os.Executable()), slices.Concat([]string{observeFlag, c.stdin, c.stdout}, c.args)...)
	observer.Stderr = &stderr
	report, err := observer.Output()
	var took cost
	if err = errors.Join(err, json.Unmarshal(report, &took)); err != nil || took.Code != 0 && (took.Code != 1 || !c.mayFail) {
		log.Fatalf("%s: exit code %d, %v\n%s", strings.Join(c.args, " "), took.Code, err, &stderr)
	}
	return took
}

// observe runs a program and prints its cost. args are the files of its input, or "", and output,
// then its command line.
func observe(args []string) error {
	program := exec.Command(args[2], args[3:]...)
	if args[0] != "" {
		program.Stdin = get(os.Open(args[0]))
	}
	program.Stdout, program.Stderr = get(os.Create(args[1])), os.Stderr
	start := time.Now()
	if err := program.Run(); program.ProcessState == nil {
		return err
	}
	state := program.ProcessState
	took := cost{Time: time.Since(start), CPU: state.UserTime() + state.SystemTime(), Code: state.ExitCode()}
	if usage, known := state.SysUsage().(*syscall.Rusage); known {
		took.Memory = int64(usage.Maxrss) //nolint:unconvert // 32 bits on some systems
	}
	if runtime.GOOS != "darwin" {
		took.Memory <<= 10
	}
	return json.NewEncoder(os.Stdout).Encode(took)
}
