package tree

import (
	"crypto/sha256"
	"encoding/binary"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Digest stands for the data of a node and its spelling, but not for its lines and comments.
type Digest [sha256.Size]byte

// DigestOf returns the digest of n, which may be nil.
func DigestOf(n *yaml.Node) Digest {
	var buffer [4096]byte
	return sha256.Sum256(appendNode(buffer[:0], n))
}

func appendNode(text []byte, n *yaml.Node) []byte {
	if n == nil {
		return append(text, 0)
	}
	text = appendText(appendText(append(text, byte(n.Kind), byte(n.Style)), n.Tag), n.Value)
	text = binary.AppendUvarint(text, uint64(len(n.Content)))
	for _, child := range n.Content {
		text = appendNode(text, child)
	}
	return text
}

func appendText(text []byte, more string) []byte {
	return append(binary.AppendUvarint(text, uint64(len(more))), more...)
}
