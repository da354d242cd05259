package validate

import (
	"sync"

	"k8s.io/apimachinery/pkg/util/version"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/component-base/featuregate"
	"k8s.io/klog/v2"

	"github.com/strata-krm/strata/internal/kube/apis"
)

// gates is global because the feature gates that Kubernetes' code reads are.
var gates = gateKeeper{free: sync.NewCond(&sync.Mutex{}), byRelease: map[apis.Release]featureGates{}}

type featureGates = featuregate.MutableVersionedFeatureGate

// gateKeeper lets any number of callers use the feature gates of one release, while those of other releases wait.
type gateKeeper struct {
	free      *sync.Cond
	current   apis.Release
	holders   int
	byRelease map[apis.Release]featureGates
}

// hold sets the feature gates to a release's defaults until done is called.
// A holder may hold the same release again, and must not wait for a holder of another.
func (g *gateKeeper) hold(release apis.Release) (done func()) {
	g.free.L.Lock()
	defer g.free.L.Unlock()
	for g.holders > 0 && g.current != release {
		g.free.Wait()
	}
	if g.current != release {
		// Emulating takes a millisecond, and clusters of two releases may take turns at every resource.
		if g.byRelease[release] == nil {
			g.byRelease[release] = emulating(release)
		}
		utilfeature.DefaultMutableFeatureGate = g.byRelease[release]
		utilfeature.DefaultFeatureGate, g.current = g.byRelease[release], release
	}
	g.holders++
	return g.leave
}

func (g *gateKeeper) leave() {
	g.free.L.Lock()
	defer g.free.L.Unlock()
	if g.holders--; g.holders == 0 {
		g.free.Broadcast()
	}
}

func emulating(release apis.Release) featureGates {
	copied := utilfeature.DefaultMutableFeatureGate.DeepCopy()
	check(copied.(featuregate.MutableVersionedFeatureGateWithLogger).
		SetEmulationVersionWithLogger(klog.Logger{}, version.MajorMinor(1, uint(release))))
	return copied
}
