package engine

// onceScope identifies one execution of a step that is marked once. Each round of a loop is another.
// It has a size, since pointers to values without one may be equal.
type onceScope byte

// onceState is what a job's once steps have done.
type onceState struct {
	// first is the first that was reached, and several is set when another is.
	first   *onceScope
	several bool
	// refused is set by a fail step with sent: false, until the next action under once.
	refused bool
}

func (o *onceState) reach(scope *onceScope) {
	if o.first == nil {
		o.first = scope
	}
	o.several, o.refused = o.several || o.first != scope, false
}

// notSent is false after several once steps, as a refusal says nothing about the earlier ones.
func (o *onceState) notSent() bool { return o.refused && !o.several }

func (o *onceState) maybeSent() bool { return o.first != nil && !o.notSent() }
