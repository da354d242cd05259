package finding

// The codes for bundles and what Fleet does with them.
const (
	// NothingDeployed: a path or a directory gives no resource.
	NothingDeployed = "nothing-deployed"
	// BundlePlace: a bundle's place does not have the effect that one would expect.
	BundlePlace = "bundle-place"
	// LinkedPath: a GitRepo's path names a symbolic link to a bundle.
	LinkedPath = "linked-path"
	// UnreachedFile: a manifest reaches no cluster.
	UnreachedFile = "unreached-file"
	// BundleSize: a bundle is too large for Fleet to store.
	BundleSize = "bundle-size"
	// BrokenLink: a symbolic link outside every bundle leads nowhere.
	BrokenLink = "broken-link"
	// FleetLink: Fleet would refuse a symbolic link that Strata follows.
	FleetLink = "fleet-link"
	// FleetFiles: Fleet would not use a file or a directory as Strata does.
	FleetFiles = "fleet-files"
	// FleetIgnoreFile: Fleet would read a .fleetignore in another way.
	FleetIgnoreFile = "fleet-ignore-file"
	// FleetOptions: Fleet would merge the options of customizations in another way.
	FleetOptions = "fleet-options"
	// UnknownFleetKey: fleet.yaml has a key that Fleet ignores.
	UnknownFleetKey = "unknown-fleet-key"
	// FleetRejects: Fleet would refuse a value in fleet.yaml.
	FleetRejects = "fleet-rejects"
	// NoCriteria: a target or a customization has no criteria, and so matches no cluster.
	NoCriteria = "no-criteria"
	// UnknownGroup: a target names a ClusterGroup that the clusters files lack.
	UnknownGroup = "unknown-group"
	// OtherRepository: GitRepos name different repositories, and one directory is rendered for all.
	OtherRepository = "other-repository"
	// SameBundleName: two bundles have one name, so that one replaces the other.
	SameBundleName = "same-bundle-name"
	// SameRelease: two bundles install one release on a cluster.
	SameRelease = "same-release"
	// DependencyCycle: bundles wait for each other through dependsOn.
	DependencyCycle = "dependency-cycle"
	// MissingDependency: an entry of dependsOn matches no bundle of the cluster.
	MissingDependency = "missing-dependency"
	// NotFetched: a remote chart is not in the cache. It is a fault, which only a review can accept.
	NotFetched = "not-fetched"
	// ForeignPlugin: a kustomization needs a program other than Strata. It is accepted as NotFetched is.
	ForeignPlugin = "foreign-plugin"
	// HiddenFailure: a bundle that --bundle leaves out cannot be rendered.
	HiddenFailure = "hidden-failure"
	// KustomizeNotice: kustomize warns of something, such as a deprecated field.
	KustomizeNotice = "kustomize-notice"
	// FleetFunction: a kustomization in a Fleet bundle lists a Strata config, which Fleet cannot run.
	FleetFunction = "fleet-function"
	// MissingKustomization: kustomize.dir names a directory with no kustomization.
	MissingKustomization = "missing-kustomization"
	// LeftOut: a loose manifest is not deployed, since a chart or a kustomization makes the bundle.
	LeftOut = "left-out"
	// DuplicateResource: a resource is defined twice in the same way.
	DuplicateResource = "duplicate-resource"
)
