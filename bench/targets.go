//go:build unix

package main

import (
	"fmt"
)

// target is what a comparison must reach.
type target struct {
	text  string
	judge func(ours, theirs cost) (result, verdict string)
}

func verdictOf(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

func ratios(ours, theirs cost) (duration, memory float64, text string) {
	duration, memory = float64(ours.Time)/float64(theirs.Time), float64(ours.Memory)/float64(theirs.Memory)
	cpu := float64(ours.CPU) / float64(theirs.CPU)
	return duration, memory, fmt.Sprintf("%.2fx time, %.2fx CPU, %.2fx memory", duration, cpu, memory)
}

func atMost(factor float64) target {
	return target{fmt.Sprintf("%gx time and memory", factor), func(ours, theirs cost) (string, string) {
		duration, memory, text := ratios(ours, theirs)
		return text, verdictOf(max(duration, memory) <= factor)
	}}
}

func timeAtMost(factor float64) target {
	return target{fmt.Sprintf("%gx time", factor), func(ours, theirs cost) (string, string) {
		duration, _, text := ratios(ours, theirs)
		return text, verdictOf(duration <= factor)
	}}
}

func fasterBy(factor float64) target {
	return target{fmt.Sprintf("%gx faster", factor), func(ours, theirs cost) (string, string) {
		duration, memory, _ := ratios(ours, theirs)
		return fmt.Sprintf("%.0fx faster, %.2fx memory", 1/duration, memory), verdictOf(1/duration >= factor)
	}}
}

// unbounded only reports the ratios.
func unbounded() target {
	return target{"no bound", func(ours, theirs cost) (string, string) {
		_, _, text := ratios(ours, theirs)
		return text, ""
	}}
}
