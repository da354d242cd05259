package finding

import "strconv"

// The codes for input that cannot be judged as it is.
const (
	// NotRendered: input cannot be rendered, so it cannot be checked. It cannot be accepted.
	NotRendered = "not-rendered"
	// NotCompared: diff cannot tell what a part of a change does.
	NotCompared = "not-compared"
	// Placeholder: the API server would refuse a value that holds ${, unless a later tool fills it in.
	Placeholder = "placeholder"
)

// AcceptedLine returns the line that counts accepted findings, or "" if there are none.
func AcceptedLine(count int) string {
	switch count {
	case 0:
		return ""
	case 1:
		return "1 finding is accepted\n"
	default:
		return strconv.Itoa(count) + " findings are accepted\n"
	}
}
