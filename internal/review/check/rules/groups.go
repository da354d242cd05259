package rules

import "slices"

// Groups lists every rule, as docs/reference/findings.md does.
func Groups() []Group {
	return []Group{
		{"The API server's verdict", slices.Concat([]Rule{invalidField()}, serverCodes(), unrenderedCodes())},
		{"Will it install?", []Rule{
			serverSideApply(), tooLargeToApply(), hookOrder(), crdBesideResource(), releaseSize(),
		}},
		{"Will pods be made?", admissionRules()},
		{"Is it wired?", []Rule{
			missingTarget(),
			missingKey(),
			missingSubPath(),
			selectsNoPod(),
			missingPort(),
			missingServicePort(),
			sameSelector(),
			invalidAPIGroup(),
			misspeltNamespace(),
			nodePortTwice(),
			foreignHost(),
		}},
		{"Does it parse?", []Rule{
			invalidImage(),
			unparsableFile(),
			invalidPromQL(),
			requestAboveLimit(),
			numberWithExponent(),
		}},
		{"Does it do anything?", []Rule{
			unreachedFile(),
			idleKustomizeEntry(),
			unreadValue(),
			selectsNoNamespace(),
			idleAccept(),
		}},
		{"Patches that miss their aim", []Rule{shadowedPatch(), replacedList(), suspectPatch()}},
		{"Renames", renameCodes()},
		{"Config files and node overrides", overrideCodes()},
		{"Overlays and templates", overlayCodes()},
		{"Charts", chartCodes()},
		{"Bundles, Fleet and kustomize", bundleCodes()},
		{"Flux and Argo CD", deployerCodes()},
		{"Argo CD", argoCodes()},
		{"Reading files", readingCodes()},
	}
}
