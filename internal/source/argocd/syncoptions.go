package argocd

import (
	"slices"
	"strings"

	"github.com/strata-krm/strata/internal/build"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/model"
	"github.com/strata-krm/strata/internal/yaml/tree"
)

// syncOptions returns the options that Argo CD acts on, and those that spell out a default.
func syncOptions() []string {
	options := []string{
		"Prune=confirm", "Delete=confirm",
		"PrunePropagationPolicy=foreground", "PrunePropagationPolicy=background", "PrunePropagationPolicy=orphan",
	}
	for _, name := range []string{
		"ApplyOutOfSyncOnly", "ClientSideApplyMigration", "CreateNamespace", "Delete", "FailOnSharedResource", "Force",
		"Prune", "PruneLast", "Replace", "RespectIgnoreDifferences", "ServerSideApply", "SkipDryRunOnMissingResource",
		"Validate",
	} {
		options = append(options, name+"=true", name+"=false")
	}
	return options
}

const unknownSyncOption = "%q is no sync option, so Argo CD passes over it"

// judgeSyncOption compares letter by letter, as Argo CD does. A template may leave an option empty.
func judgeSyncOption(option string) (meant string, isKnown bool) {
	if option == "" {
		return "", true
	} else if known := syncOptions(); !slices.Contains(known, option) {
		return finding.NamesOf(known).Nearest(option), false
	}
	return "", true
}

func (a *application) unknownSyncOptions() (found []finding.Finding) {
	for i, option := range a.SyncPolicy.SyncOptions {
		if meant, isKnown := judgeSyncOption(option); !isKnown {
			field := tree.Keys("spec", "syncPolicy", "syncOptions").Index(i)
			found = append(found, tree.Errorf(nil, field, unknownSyncOption, option).Suggesting(meant))
		}
	}
	return found
}

// warnOfSyncOptions judges those that resources have in their annotation.
func warnOfSyncOptions(job *build.Job) {
	keys := []string{"metadata", "annotations", model.ArgoSyncOption("").Key}
	for _, item := range job.Items {
		for option := range strings.SplitSeq(tree.Text(item.YNode(), keys...), ",") {
			option = strings.TrimSpace(option)
			if meant, isKnown := judgeSyncOption(option); !isKnown {
				job.Record.Warn(job.Record.Messagef(item, string(tree.Keys(keys...)), unknownSyncOption,
					option).Suggesting(meant).WithCode(finding.UnknownArgoField))
			}
		}
	}
}
