package secret

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/strata-krm/strata/internal/testkit"
)

func TestHide(t *testing.T) {
	set := Of("Hunter2xyz-and-more", "true", "false", "admin", "postgres://app:swordfish@db.production/app",
		"[db]\nsalt = pepper-corn\n", "pässwörd1")
	for text, want := range map[string]string{
		"a Hunter2xyz-and-more b":         "a *** b",
		"HUNTER2XYZ":                      "***",
		"true or false":                   "true or false",
		"admin, administrator":            "***, administrator",
		"postgres in production":          "postgres in production",
		"password=swordfish":              "password=***",
		"salt = other; spice=pepper-corn": "salt = other; spice=***",
		"pässwörd2":                       "***2",
	} {
		testkit.Same(t, set.Hide(text), want)
	}
	testkit.Same(t, set.HideInName("admin-Hunter2xyz"), "admin-***")
}

func TestAValueIsFoundHoweverItIsEncoded(t *testing.T) {
	inBase64 := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	encodings := []func(string) string{
		inBase64,
		func(text string) string { return inBase64(inBase64(text)) },
		func(text string) string { return base64.URLEncoding.EncodeToString([]byte(text)) },
		func(text string) string { return base32.StdEncoding.EncodeToString([]byte(text)) },
		func(text string) string { return hex.EncodeToString([]byte(text)) },
	}
	testkit.Property(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[!-~]{5,30}`).Draw(t, "value")
		before := rapid.StringMatching(`([a-z]{1,6}:)?`).Draw(t, "before")
		encoded := encodings[rapid.IntRange(0, len(encodings)-1).Draw(t, "encoding")](before + value)
		testkit.Same(t, Of(value).Hide("of "+encoded+" it"), "of *** it")
		testkit.Same(t, Of(value).Hide(url.QueryEscape(value)), Mark)
		if quoted := Of(value).Hide(" " + strconv.Quote(value)); strings.Trim(quoted, ` "`) != Mark {
			t.Fatalf("quoted, it gives %s", quoted)
		}
	})
}

func TestValuesOf(t *testing.T) {
	values := func(fields string) []string {
		return ValuesOf(testkit.Items(t, "{apiVersion: v1, kind: Secret, metadata: {name: a}, "+fields+"}")[0])
	}
	for fields, want := range map[string]string{
		`data: {a: c3dvcmRmaXNo}`:                         "swordfish",
		`stringData: {values.yaml: "db: {pw: s3cr3t}"}`:   "s3cr3t",
		`stringData: {values.yaml: "pin: 43200000"}`:      "4.32e+07",
		`stringData: {"password:swordfish": null}`:        "password:swordfish",
		`stringData: {"MIIE+a": "", MIIEb: "=", c: text}`: "MIIEb",
	} {
		if got := values(fields); !slices.Contains(got, want) || slices.Contains(got, "db") {
			t.Errorf("%s gives %q, want %q among them", fields, got, want)
		}
	}
}

func TestTextHidesAQuotedPiece(t *testing.T) {
	public := func(text string) bool { return text == "tpl" }
	testkit.Same(t, Text(`"tpl": function "word" not defined`, []string{"tpl{{word"}, public),
		`"tpl": function "***" not defined`)
}

func TestLogins(t *testing.T) {
	for address, want := range map[string]string{
		`get "https://me:pw@host/a?token=x": no`: `get "https://host/a": no`,
		"https://me:p/w@host/a":                  "https://host/a",
		"oci://host:5000/a@sha256:00":            "oci://host:5000/a@sha256:00",
		"oci://[::1]:5000/a@sha256:00":           "oci://[::1]:5000/a@sha256:00",
	} {
		testkit.Same(t, WithoutLogins(address), want)
	}
	testkit.Same(t, HideLogins("https://me@host/a?b"), "https://(hidden)@host/a?(hidden)")
}

func TestAStoredAddressHasNoToken(t *testing.T) {
	stored := AddressToStore("https://me:swordfish@host/a?token=swordfish")
	if strings.Contains(stored, "swordfish") || stored == AddressToStore("https://host/a?token=other") {
		t.Errorf("it is stored as %s", stored)
	}
	testkit.Same(t, AddressToStore(stored), stored)
}
