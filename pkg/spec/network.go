package spec

// RequestFilterFields are the keys that pick requests, in a route and in a response.
func RequestFilterFields() []Field {
	return []Field{
		{
			Name: "url", Required: true, nonEmpty: true, Example: `"**/api/orders"`,
			Doc: "A pattern for the whole address, or one relative to `base_url`. `**` is any text, `*` any without a slash, and `{a,b}` either. Without a `?`, any query matches.",
		},
		{
			Name: "method", Choices: []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}, Example: "POST",
			Doc: "Only requests with this method.",
		},
	}
}

// ResponseField is the key of [Step.Response], which may stand beside any verb that acts.
func ResponseField() Field {
	return Field{
		Name: "response", Type: TypeObject, Short: "url", Example: `"**/api/orders"`,
		Doc: "Beside a verb that acts: wait for the response to a request that begins after its input. " +
			"`as` then stores `{status, headers, body, json, request}`.",
		Fields: append(RequestFilterFields(), Field{Name: "status", Type: TypeInteger, Min: new(100), Doc: "Only a response with this status.", Example: "201"}),
	}
}
