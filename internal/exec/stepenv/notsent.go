package stepenv

// NotSent is a failure that says that the site refused the flow's once step.
type NotSent struct{ Cause error }

func (n *NotSent) Error() string { return n.Cause.Error() }

func (n *NotSent) Unwrap() error { return n.Cause }
