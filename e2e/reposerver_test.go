//go:build e2e

package e2e

import (
	"strconv"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/strata-krm/strata/internal/testkit/controlplane"
)

// fieldNumbers has the numbers of the fields of Argo CD's messages, by the key that holds the message.
func fieldNumbers() map[string]string {
	return map[string]string{
		"request": "repo=1 revision=2 noCache=3 appName=5 namespace=8 source=10 kubeVersion=14 apiVersions=15 " +
			"hasMultipleSources=22 refSources=23 projectSourceRepos=24 projectName=25",
		"repo":       "repo=1",
		"refSources": "key=1 value=2",
		"value":      "repo=1 targetRevision=2",
		"source":     "repoURL=1 path=2 targetRevision=4 helm=7 kustomize=8 directory=10 plugin=11",
		"helm": "valueFiles=1 parameters=2 releaseName=3 values=4 fileParameters=5 ignoreMissingValueFiles=8 skipCrds=9 " +
			"valuesObject=10 namespace=11 kubeVersion=12 apiVersions=13 skipTests=14",
		"parameters": "name=1 value=2 forceString=3", "fileParameters": "name=1 path=2", "valuesObject": "raw=1",
		"kustomize": "namePrefix=1 nameSuffix=2 images=3 commonLabels=4 commonAnnotations=6 forceCommonLabels=7 " +
			"forceCommonAnnotations=8 namespace=9 commonAnnotationsEnvsubst=10 replicas=11 patches=12 components=13 " +
			"labelWithoutSelector=14 ignoreMissingComponents=17 labelIncludeTemplates=18",
		"commonLabels": "key=1 value=2", "commonAnnotations": "key=1 value=2",
		"replicas": "name=1 count=2", "count": "intVal=2", "patches": "path=1 patch=2",
		"directory": "recurse=1 exclude=3 include=4", "plugin": "name=1 env=2", "env": "name=1 value=2",
	}
}

// protobuf encodes the message under a key, which it is given as in an Application.
func protobuf(t *testing.T, key string, message object) (encoded []byte) {
	t.Helper()
	written := 0
	for field := range strings.FieldsSeq(fieldNumbers()[key]) {
		name, digits, _ := strings.Cut(field, "=")
		number, _ := strconv.Atoi(digits)
		if _, isSet := message[name]; isSet {
			written++
		}
		for _, value := range repeated(t, name, message[name]) {
			switch value := value.(type) {
			case bool:
				encoded = protowire.AppendTag(encoded, protowire.Number(number), protowire.VarintType)
				encoded = protowire.AppendVarint(encoded, protowire.EncodeBool(value))
			case int:
				encoded = protowire.AppendTag(encoded, protowire.Number(number), protowire.VarintType)
				encoded = protowire.AppendVarint(encoded, uint64(value))
			case string:
				encoded = protowire.AppendString(protowire.AppendTag(encoded, protowire.Number(number), protowire.BytesType), value)
			case object:
				encoded = protowire.AppendTag(encoded, protowire.Number(number), protowire.BytesType)
				encoded = protowire.AppendBytes(encoded, protobuf(t, name, value))
			}
		}
	}
	if written != len(message) {
		t.Fatalf("a field of %v has no number", message)
	}
	return encoded
}

// repeated returns the values that a field has on the wire.
func repeated(t *testing.T, name string, value any) (values []any) {
	t.Helper()
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	switch name {
	case "valuesObject":
		return []any{object{"raw": jsonOf(t, value)}}
	case "count":
		return []any{object{"intVal": value}}
	case "commonLabels", "commonAnnotations", "refSources":
		for key, entry := range value.(object) {
			values = append(values, object{"key": key, "value": entry})
		}
		return values
	}
	return []any{value}
}

// manifestsOf calls the repo server as Argo CD's controller does, and returns each resource as JSON.
func manifestsOf(t *testing.T, server *controlplane.RepoServer, request object) (manifests []string, err error) {
	t.Helper()
	connection, err := grpc.NewClient(server.Address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close()
	var in, out emptypb.Empty // a message keeps the fields that it does not know
	in.ProtoReflect().SetUnknown(protobuf(t, "request", request))
	err = connection.Invoke(t.Context(), "/repository.RepoServerService/GenerateManifest", &in, &out)
	for rest := out.ProtoReflect().GetUnknown(); len(rest) > 0; {
		number, _, size := protowire.ConsumeField(rest)
		if number == 1 {
			manifest, _ := protowire.ConsumeString(rest[1:])
			manifests = append(manifests, manifest)
		}
		rest = rest[size:]
	}
	return manifests, err
}
