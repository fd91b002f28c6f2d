package engine

// section is the part of a text that an input reads.
type section struct {
	end int64 // the offset at which it ends, or zero at the end of the text
}

// inSections does a job's work, and again if a text proves to have more headers than one.
func (j *job) inSections(work func(*job) error) error { return work(j) }
