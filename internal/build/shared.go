package build

// RunShared runs a job's first step as a build of its own, so that jobs which differ only in their later steps
// share it. The step may give only Items.
func (j *Job) RunShared(step Step) error {
	<-j.builder.running // that build needs a token, and this one only waits
	output := j.builder.Build(
		&Inputs{Steps: []Step{step}, Dir: j.inputs.Dir, Nested: j.inputs.Nested, Policy: j.inputs.Policy}, j.around)
	j.builder.running <- struct{}{}

	j.Files.add(output.files)
	j.Items, j.kustomizations = j.Record.Adopt(output.Record, output.Items), output.Kustomized
	j.usedScopes = j.usedScopes || len(output.scopes) > 0
	return output.Err
}
