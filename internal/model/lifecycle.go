package model

// Lifecycle is what a bundle's deployer does with its resources. The zero value is a deployer that is not known.
type Lifecycle struct {
	// Deployer names the tool in messages.
	Deployer string
	// Release is the namespace/name of the Helm release as which the bundle is installed, or "".
	Release string
	// ServerSide is set if the resources are sent by server-side apply.
	ServerSide bool
	// KeepsResources is set if they stay when the whole bundle goes.
	KeepsResources bool
	// DeletesCRDs is set if a CRD is deleted like any other resource.
	DeletesCRDs bool
	// Adopts is set if an install takes over the resources that exist already.
	Adopts bool
	// Paused is set if changes are held back.
	Paused bool
}
