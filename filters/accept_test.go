package filters_test

import (
	"testing"

	"github.com/strata-krm/strata/filters"
	"github.com/strata-krm/strata/internal/finding"
	"github.com/strata-krm/strata/internal/testkit"
)

func TestAcceptance(t *testing.T) {
	id := filters.ID{Kind: "Secret", Namespace: "shop", Name: "db-login"}
	warning := filters.Source{File: "repo/apps/shop/db.yaml"}.Messagef(id, "", "text").WithCode("stale-name")
	for acceptance, want := range map[filters.Acceptance]bool{
		{Code: "stale-name"}: true,
		{Code: "stale-*", Kind: "Secret", Namespace: "s*", Name: "db-*"}: true,
		{Code: "stale"}:                     false,
		{Code: "*", Kind: "ConfigMap"}:      false,
		{Code: "*", Namespace: "blog"}:      false,
		{Code: "*", Name: "db"}:             false,
		{Code: "*", Path: "apps/*/db.yaml"}: true,
		{Code: "*", Path: "./apps/"}:        true,
		{Code: "*", Path: "apps/**/*.yaml"}: true,
		{Code: "*", Path: "apps/db.yaml"}:   false,
		{Code: "*", Path: "shop/**/apps"}:   false,
		{Code: "*", Within: "repo/apps"}:    true,
		{Code: "*", Within: "repo/apps/sh"}: false,
	} {
		var before, after filters.Record
		before.Accept(acceptance)
		before.Warn(warning)
		after.Warn(warning)
		after.Accept(acceptance)
		for _, record := range []filters.Record{before, after} {
			record.Policy = filters.Strict
			if len(record.Accepted)+len(record.Warnings) != 1 || (len(record.Accepted) == 1) != want || (record.Verdict() == nil) != want {
				t.Errorf("%+v: accepted %v, warned of %v", acceptance, record.Accepted, record.Warnings)
			}
		}
	}
}

func TestAcceptanceByTargetAndField(t *testing.T) {
	found := filters.Message{
		Code: "missing-target", Target: filters.ID{Kind: "Secret", Namespace: "shop", Name: "login"},
		Field: `spec.containers[name=web].labels["a/b"]`,
	}
	for acceptance, want := range map[filters.Acceptance]bool{
		{Target: "Secret/shop/login"}:         true,
		{Target: "Secret/log*"}:               true,
		{Target: "*/shop/*"}:                  true,
		{Target: "Secret/blog/login"}:         false,
		{Target: "Secret/shop"}:               false,
		{Target: "ConfigMap/login"}:           false,
		{Field: found.Field}:                  true,
		{Field: "spec"}:                       true,
		{Field: "spec.containers"}:            true,
		{Field: "spec.containers[name=w*]"}:   true,
		{Field: `*.labels["*"]`}:              true,
		{Field: "spec.container"}:             false,
		{Field: "spec.containers[name=mail]"}: false,
	} {
		if acceptance.Matches(found) != want {
			t.Errorf("%+v: got %v", acceptance, !want)
		}
		if acceptance.Matches(filters.Message{Code: found.Code}) {
			t.Errorf("%+v accepts a finding with no target and no field", acceptance)
		}
	}
	testkit.Refused(t, filters.Acceptance{Code: "*", Target: "login"}.Validate(), "KIND/NAME")
}

func TestRefusalCannotBeAccepted(t *testing.T) {
	var record filters.Record
	record.Accept(filters.Acceptance{Code: "*"})
	refusal := finding.Split(record.Mistake(filters.Message{Text: "text", Code: "missing-overlay"}))
	if len(refusal) != 1 || record.Accepts(refusal[0]) {
		t.Errorf("got %v, want one refusal with no code", refusal)
	}
}
