package patch

import (
	"encoding/json"
	"slices"
)

// portKey stands in for a port's number during a merge, so that the protocol counts too.
type portKey struct {
	number   json.Number
	protocol string
}

func portOf(element any, mergeKey string) (fields object, port portKey, ok bool) {
	fields, _ = element.(object)
	port.number, ok = fields[mergeKey].(json.Number)
	if port.protocol, _ = fields["protocol"].(string); port.protocol == "" {
		port.protocol = "TCP"
	}
	return fields, port, ok
}

// preparePorts makes the protocol tell apart base ports that share a number,
// where kubectl patches the first. Elsewhere it warns of a changed protocol,
// which is what becomes of a patch that meant to add a second port.
func (p *preparer) preparePorts(l list) {
	protocols := map[json.Number][]string{}
	for _, element := range l.base {
		if _, port, ok := portOf(element, l.mergeKey); ok {
			protocols[port.number] = append(protocols[port.number], port.protocol)
		}
	}
	shared := map[json.Number]bool{}
	for i, element := range l.changes {
		fields, port, ok := portOf(element, l.mergeKey)
		switch known := protocols[port.number]; {
		case len(fields) == 1 && fields[directive] == "replace":
			clear(protocols)
		case !ok || l.base == nil:
		case len(known) > 1:
			shared[port.number] = true
			if known[0] != port.protocol || fields[directive] == "delete" {
				p.depart(l.node.Content[i], l.path.Index(i),
					"match port "+port.number.String()+" whatever its protocol")
			}
		case fields[directive] == "delete":
			delete(protocols, port.number)
		case len(known) == 0:
			protocols[port.number] = []string{port.protocol}
		case fields["protocol"] != nil && known[0] != port.protocol:
			p.warn(l.node.Content[i], l.path.Index(i),
				"this changes port %s from %s to %s, since ports are merged by number; to have both, use a JSON patch",
				port.number, known[0], port.protocol)
		}
	}
	for _, element := range slices.Concat(l.base, l.changes, l.order) {
		if fields, port, ok := portOf(element, l.mergeKey); ok && shared[port.number] {
			fields[l.mergeKey] = port
		}
	}
}
