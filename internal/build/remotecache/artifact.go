package remotecache

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"helm.sh/helm/v4/pkg/registry"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/content"
	orasregistry "oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
)

// fromArtifact packs the files of an artifact's layer.
// It asks for the digest that entry has resolved, or else sets that.
func (d *downloader) fromArtifact(entry *LockedSource, into *packer) error {
	ref := Reference{Chart: entry.OCI}
	if m, found := d.options.Mirrors.of(ref); found && m.isLocal() {
		return m.readArtifact(entry, into)
	} else if found {
		ref = m.rewrite(ref)
	}
	repository, err := d.repositoryAt(ref.Chart)
	if err != nil {
		return err
	}
	ctx := context.Background()
	wanted := cmp.Or(entry.Resolved, strings.ReplaceAll(entry.Ref, "+", "_"), "latest")
	if entry.Resolved == "" && entry.Semver != "" {
		if entry.Tag, err = entry.highest(orasregistry.Tags(ctx, repository)); err != nil {
			return err
		}
		wanted = entry.Tag
	}
	described, text, err := oras.FetchBytes(ctx, repository, wanted, oras.DefaultFetchBytesOptions)
	if err != nil {
		return err
	}
	entry.Resolved = described.Digest.String()
	var manifest ocispec.Manifest
	if err := json.Unmarshal(text, &manifest); err != nil {
		return fmt.Errorf("its manifest cannot be read: %w", err)
	}
	at := slices.IndexFunc(manifest.Layers, func(layer ocispec.Descriptor) bool {
		return entry.Layer == "" || layer.MediaType == entry.Layer
	})
	switch {
	case at < 0:
		return errors.New(strings.TrimSpace("it has no layer " + entry.Layer))
	case manifest.Layers[at].Size > maxSourceBytes:
		return errTooLarge
	}
	layer, err := content.FetchAll(ctx, repository, manifest.Layers[at])
	if err != nil {
		return err
	}
	return into.addLayer(layer)
}

func (p *packer) addLayer(layer []byte) error {
	text, err := gzip.NewReader(bytes.NewReader(layer))
	if err != nil {
		return errors.New("its layer is no tar.gz archive")
	}
	return p.addTar(".", text)
}

// repositoryAt reaches a registry with the logins that Helm would use.
func (d *downloader) repositoryAt(address string) (*remote.Repository, error) {
	if !registry.IsOCI(address) {
		return nil, errors.New("an artifact's address, and that of its mirror, must start with oci://")
	}
	repository, err := remote.NewRepository(strings.TrimPrefix(address, "oci://"))
	if err != nil {
		return nil, err
	}
	l, loginErr := d.loginAt(address)
	client, clientErr := l.client()
	store, storeErr := credentials.NewStore(d.registryLogins, credentials.StoreOptions{})
	if err := errors.Join(loginErr, clientErr, storeErr); err != nil {
		return nil, err
	}
	credential := credentials.Credential(store)
	if l.password != "" {
		own := auth.Credential{Username: l.username, Password: l.password}
		credential = auth.StaticCredential(repository.Reference.Registry, own)
	} else if docker, err := credentials.NewStoreFromDocker(credentials.StoreOptions{}); err == nil {
		credential = credentials.Credential(credentials.NewStoreWithFallbacks(store, docker))
	}
	repository.PlainHTTP = d.options.PlainHTTP
	repository.Client = &auth.Client{Client: client, Credential: credential, Cache: auth.NewCache()}
	return repository, nil
}

// readArtifact takes an artifact from a mirror that is a directory. That has the artifact's files, or else its chart.
func (m mirror) readArtifact(entry *LockedSource, into *packer) error {
	rest, _ := m.below(Reference{Chart: entry.OCI})
	dir, err := m.pathOf(rest)
	if err != nil {
		return err
	}
	if info, err := os.Stat(dir); err == nil && info.IsDir() && versionsIn(dir, path.Base(entry.OCI)) == nil {
		entry.Resolved = ""
		return into.addDir(os.DirFS(dir))
	}
	version := cmp.Or(entry.Semver, strings.TrimPrefix(entry.Ref, "latest"))
	got, err := m.read(Reference{Chart: entry.OCI, Version: version})
	if err != nil {
		return err
	}
	entry.Resolved = digestOf(got.data)
	return into.addLayer(got.data)
}
