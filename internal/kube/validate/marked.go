package validate

import structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

// markedPart returns the part of a schema that leads to the fields with a mark, or nil. The server looks for
// each kind of mark in a pass of its own, which copies the schema of every field that it passes.
func markedPart(schema *structural.Structural, isMarked func(*structural.Structural) bool) *structural.Structural {
	if schema == nil || isMarked(schema) {
		return schema
	}
	part := *schema
	part.Items, part.AdditionalProperties = markedPart(schema.Items, isMarked), nil
	part.Properties = map[string]structural.Structural{}
	for name, field := range schema.Properties {
		if marked := markedPart(&field, isMarked); marked != nil {
			part.Properties[name] = *marked
		}
	}
	if others := schema.AdditionalProperties; others != nil {
		if marked := markedPart(others.Structural, isMarked); marked != nil {
			part.AdditionalProperties = &structural.StructuralOrBool{Structural: marked, Bool: others.Bool}
		}
	}
	if part.Items == nil && len(part.Properties) == 0 && part.AdditionalProperties == nil {
		return nil
	}
	return &part
}

func hasDefault(field *structural.Structural) bool { return field.Default.Object != nil }

func isEmbedded(field *structural.Structural) bool { return field.XEmbeddedResource }

// isEmbeddedOrUnique marks all that the strategy of a new resource reads its structural schema for, CEL aside.
func isEmbeddedOrUnique(field *structural.Structural) bool {
	return isEmbedded(field) || field.XListType != nil && *field.XListType != "atomic"
}
