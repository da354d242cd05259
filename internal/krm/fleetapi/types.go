package fleetapi

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/yaml/structs"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// typesInFleet has the types that Fleet gives the keys which Config keeps as nodes.
// They do not change what is rendered, so a wrong one is no reason to refuse.
type typesInFleet struct {
	Labels               map[string]string `json:"labels"`
	NamespaceLabels      map[string]string `json:"namespaceLabels"`
	NamespaceAnnotations map[string]string `json:"namespaceAnnotations"`
	ServiceAccount       string            `json:"serviceAccount"`
	DependsOn            []Dependency      `json:"dependsOn"`

	Paused             bool `json:"paused"`
	CreateNamespace    bool `json:"createNamespace"`
	DeleteNamespace    bool `json:"deleteNamespace"`
	KeepResources      bool `json:"keepResources"`
	DeleteCRDResources bool `json:"deleteCRDResources"`
	DisableDNS         bool `json:"disableDNS"`
	Force              bool `json:"force"`
	TakeOwnership      bool `json:"takeOwnership"`
	WaitForJobs        bool `json:"waitForJobs"`
	Atomic             bool `json:"atomic"`

	ForceSyncGeneration int64 `json:"forceSyncGeneration"`
	TimeoutSeconds      int64 `json:"timeoutSeconds"`
	MaxHistory          int64 `json:"maxHistory"`

	CorrectDrift struct {
		Enabled         bool `json:"enabled"`
		Force           bool `json:"force"`
		KeepFailHistory bool `json:"keepFailHistory"`
	} `json:"correctDrift"`
	Ignore struct {
		Conditions []map[string]string `json:"conditions"`
	} `json:"ignore"`
	Diff struct {
		ComparePatches []comparePatch `json:"comparePatches"`
	} `json:"diff"`
	DownstreamResources []struct {
		Kind string `json:"kind"`
		Name string `json:"name"`
	} `json:"downstreamResources"`
	RolloutStrategy rolloutStrategy `json:"rolloutStrategy"`
	ImageScans      []imageScan     `json:"imageScans"`
}

type comparePatch struct {
	APIVersion   string   `json:"apiVersion"`
	Kind         string   `json:"kind"`
	Name         string   `json:"name"`
	Namespace    string   `json:"namespace"`
	JSONPointers []string `json:"jsonPointers"`
	Operations   []struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value string `json:"value"`
	} `json:"operations"`
}

// countOrPercent is a whole number, or text such as 10%.
type countOrPercent string

type rolloutStrategy struct {
	MaxUnavailable           countOrPercent `json:"maxUnavailable"`
	MaxUnavailablePartitions countOrPercent `json:"maxUnavailablePartitions"`
	AutoPartitionSize        countOrPercent `json:"autoPartitionSize"`
	AutoPartitionThreshold   int64          `json:"autoPartitionThreshold"`
	MaxNew                   int64          `json:"maxNew"`
	Partitions               []struct {
		Target
		MaxUnavailable countOrPercent `json:"maxUnavailable"`
	} `json:"partitions"`
}

// duration is text such as 5m.
type duration string

type imageScan struct {
	Name        string     `json:"name"`
	TagName     string     `json:"tagName"`
	GitRepoName string     `json:"gitrepoName"`
	Image       string     `json:"image"`
	Interval    duration   `json:"interval"`
	Suspend     bool       `json:"suspend"`
	SecretRef   *yaml.Node `json:"secretRef"`
	Policy      *yaml.Node `json:"policy"`
}

// typeCheck notes the values of a fleet.yaml that Fleet would refuse for their types.
type typeCheck struct{ notes []finding.Finding }

// decode reads n as Fleet does, which ignores the case of keys. Where Fleet makes text of a number or a boolean,
// it puts that text into n.
func (c *typeCheck) decode(n *yaml.Node, path tree.Path, into any) (unknown []finding.Finding, err error) {
	return structs.Decoder{IgnoreCase: true, Before: c.check}.Decode(n, path, into)
}

func (c *typeCheck) check(n *yaml.Node, path tree.Path, t reflect.Type) {
	if t.Kind() == reflect.String && tree.IsScalar(n) {
		c.checkText(n, path, t)
	}
	if t != reflect.TypeFor[*yaml.Node]() {
		return
	}
	key := path[strings.LastIndex(string(path), ".")+1:]
	if typed := structs.Field(&typesInFleet{}, string(key)); typed != nil {
		unknown, err := c.decode(n, path, typed)
		explainUnknown(unknown)
		c.notes = slices.Concat(c.notes, notesOf(unknown, finding.UnknownFleetKey), rejections(err))
	}
}

// madeText matches the fields in which Fleet's decoder makes text of any single value.
// It does not below an embedded Go struct, which is where all the other fields are.
var madeText = regexp.MustCompile(
	`^(targetCustomizations|overrideTargets|imageScans)\[\d+\]\.(name$|cluster|namespace(Labels|Annotations))`)

func (c *typeCheck) checkText(n *yaml.Node, path tree.Path, t reflect.Type) {
	reject := func(format string, args ...any) {
		c.notes = append(c.notes, rejections(tree.Errorf(n, path, format, args...))...)
	}
	switch {
	case t == reflect.TypeFor[countOrPercent]():
		if !countOrPercentPattern.MatchString(tree.JSON(n)) {
			reject("must be a whole number, or a percentage such as 10%%")
		}
	case t == reflect.TypeFor[duration]():
		if _, err := time.ParseDuration(n.Value); err != nil || !tree.IsString(n) {
			reject("must be a duration such as 5m")
		}
	case tree.IsString(n):
	case !madeText.MatchString(string(path)):
		reject("must be a string, so put %s in quotes", n.Value)
	default:
		c.notes = append(c.notes, notesOf(tree.Respell(n, path), finding.Respelled)...)
	}
}

var countOrPercentPattern = regexp.MustCompile(`^(-?\d+|"\d+"|"[-+]?[\d.]+%")$`)

// rejections makes a warning of each fault in err.
func rejections(err error) []finding.Finding {
	notes := notesOf(finding.Split(err), finding.FleetRejects)
	for i := range notes {
		notes[i].Text += "; Fleet would reject the bundle"
	}
	return notes
}

func notesOf(faults []finding.Finding, code string) []finding.Finding {
	var notes []finding.Finding
	for _, fault := range faults {
		notes = append(notes, fault.WithCode(code))
	}
	return notes
}
