package result

// Overall is the status of a run that holds these flows. An interrupt comes
// first, then what blames a flow, then what blames the environment.
func Overall(flows []Flow) Status {
	seen := map[Status]bool{}
	for i := range flows {
		seen[flows[i].Status] = true
	}
	for _, status := range []Status{Interrupted, Failed, InDoubt, Errored} {
		if seen[status] {
			return status
		}
	}
	return Passed
}
