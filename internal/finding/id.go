package finding

// ID identifies a resource, whatever its API version.
type ID struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// String returns Kind/namespace/name, without the parts that are empty.
func (id ID) String() string {
	text := id.Kind
	for _, part := range []string{id.Namespace, id.Name} {
		if text != "" && part != "" {
			text += "/"
		}
		text += part
	}
	return text
}
