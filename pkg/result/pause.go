package result

import "time"

// Pause is a flow that waits at a pause step. It has passed the redactor.
type Pause struct {
	Flow string `json:"flow"`
	File string `json:"file"`
	// Row and Key are 0 and empty without a table.
	Row     int    `json:"row,omitempty"`
	Key     string `json:"key,omitempty"`
	Message string `json:"message"`
	// Until is the condition that ends the pause by itself, or empty.
	Until string `json:"until,omitempty"`
	// Screenshot is the path of a masked picture of the page, relative to the results folder. It may be empty.
	Screenshot string    `json:"screenshot,omitempty"`
	Deadline   time.Time `json:"deadline"`
}
