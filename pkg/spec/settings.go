package spec

// BrowserFields are the keys of [Flow.Browser].
func BrowserFields() []Field {
	user := Field{Name: "username", Doc: "The user's name.", Example: "admin"}
	password := Field{Name: "password", Doc: "The password. Take it from a secret.", Example: `"${{ secrets.password }}"`}
	return []Field{
		{
			Name: "viewport", Type: TypeObject, Example: "{width: 1280, height: 720}",
			Doc: "The page's size in CSS pixels. It is 1440 by 900 unless `device` gives another.",
			Fields: []Field{
				{Name: "width", Type: TypeInteger, Required: true, Min: new(1), Doc: "The width in CSS pixels.", Example: "1280"},
				{Name: "height", Type: TypeInteger, Required: true, Min: new(1), Doc: "The height in CSS pixels.", Example: "720"},
			},
		},
		{Name: "device", Choices: devices, Format: formatDevice, Doc: "A device to emulate, by its name in Playwright.", Example: "Pixel 7"},
		{Name: "locale", Format: formatLocale, Default: "en-US", Doc: "The browser's language. Numbers on the page are read by it too.", Example: "de-DE"},
		{Name: "timezone", Format: formatTimezone, Doc: "The browser's time zone, by its IANA name.", Example: "Europe/Berlin"},
		{Name: "headers", Type: TypeTextMap, Doc: "Extra HTTP headers, sent to the origin of `base_url` only.", Example: "{X-Environment: staging}"},
		{
			Name: "http_credentials", Type: TypeObject, Doc: "The answer to HTTP authentication.",
			Example: `{username: admin, password: "${{ secrets.password }}"}`,
			Fields:  []Field{required(user), required(password)},
		},
		{
			Name: "proxy", Type: TypeObject, Doc: "A proxy for all of the browser's requests.", Example: `{server: "http://proxy.example.com:3128"}`,
			Fields: []Field{
				{Name: "server", Required: true, Doc: "The proxy's address, HTTP or SOCKS.", Example: "http://proxy.example.com:3128"},
				user, password,
			},
		},
		{Name: "storage_state", Doc: "A file of cookies and storage to start from, as `save_state` writes it.", Example: "state.json"},
		{Name: "ignore_https_errors", Type: TypeBoolean, Doc: "Accept certificates that are not valid.", Example: "true"},
		{
			Name: "watch_timers", Type: TypeBoolean, Default: true, Example: "false",
			Doc: "Wrap the page's timers and listeners, to know when nothing can move. `false` leaves the page's JavaScript untouched, and each action then watches its element for over 100 ms.",
		},
		{Name: "permissions", Type: TypeTextList, Doc: "Permissions that every page is granted, by their names in Playwright.", Example: "[geolocation, clipboard-read]"},
		{Name: "color_scheme", Choices: []string{"light", "dark", "no-preference"}, Doc: "What pages see as `prefers-color-scheme`.", Example: "dark"},
		{Name: "user_agent", Doc: "The browser's user agent, in place of its own or the device's.", Example: "Robot/1.0"},
		{
			Name: "geolocation", Type: TypeObject, Doc: "The browser's position, which every page may then read.", Example: "{latitude: 59.91, longitude: 10.75}",
			Fields: []Field{
				{Name: "latitude", Type: TypeNumber, Required: true, Min: new(-90), Doc: "Degrees north, from -90 to 90.", Example: "59.91"},
				{Name: "longitude", Type: TypeNumber, Required: true, Min: new(-180), Doc: "Degrees east, from -180 to 180.", Example: "10.75"},
				{Name: "accuracy", Type: TypeNumber, Min: new(0), Doc: "In metres.", Example: "20"},
			},
		},
		{
			Name: "client_certificate", Type: TypeObject, oneOf: []string{"cert", "pfx"}, Example: "{cert: robot.pem, key: robot.key}",
			Doc: "A TLS client certificate, which is shown to one origin only. Its paths are relative to this file.",
			Fields: []Field{
				{Name: "cert", Needs: "key", Doc: "The certificate's PEM file.", Example: "robot.pem"},
				{Name: "key", Needs: "cert", Doc: "The private key's PEM file.", Example: "robot.key"},
				{Name: "pfx", Doc: "A PKCS #12 file that holds both.", Example: "robot.pfx"},
				{Name: "passphrase", Doc: "What unlocks the key. Take it from a secret.", Example: `"${{ secrets.password }}"`},
				{Name: "origin", Format: formatOrigin, Doc: "Who is shown it. By default, the origin of `base_url`.", Example: "https://portal.example.com"},
			},
		},
	}
}

// VisionFields are the keys of [Flow.Vision].
func VisionFields() []Field {
	return []Field{
		{Name: "model", Doc: "The model to call: `openai/NAME` for any Chat Completions server, `anthropic/NAME`, or the name of a Gemini model.", Example: "gemini-3.8-flash"},
		{
			Name: "coordinates", Choices: []string{"pixels", "thousandths", "fractions"}, Example: "thousandths",
			Doc: "The space that the model points in. The default goes by the model's name.",
		},
		{Name: "timeout", Type: TypeDuration, Doc: "How long one model call may take. The default is 60s.", Example: "5m"},
		{Name: "images", Type: TypeBoolean, Default: true, Doc: "`false` sends the outline alone, for a model that reads only text.", Example: "false"},
		{Name: "max_calls", Type: TypeInteger, Min: new(0), Default: 50, Doc: "The most model calls that one run of the flow may make.", Example: "20"},
		{Name: "context", Doc: "Words that are given to every prompt.", Example: "A supplier portal. Orders are called requisitions."},
		{Name: "mask", Type: TypeTargetList, Doc: "Targets that are hidden in every screenshot.", Example: `[".account-number"]`},
		{
			Name: "allowed_origins", Type: TypeTextList, Format: formatOrigin, Example: `["https://portal.example.com"]`,
			Doc: "Where the model may navigate. By default, the origins that the flow itself opened.",
		},
		{Name: "search_url", Format: FormatURL, Doc: "The page that opens when the model asks to search.", Example: "https://portal.example.com/search"},
	}
}

// OptionFields are the keys of [Step.Options]: those beside any verb whose values may be computed.
func OptionFields() []Field {
	return []Field{
		{Name: "timeout", Type: TypeDuration, Doc: "How long this step may wait on the page.", Example: "30s"},
		{
			Name: "retry", Type: TypeObject, Short: "times", Example: "{times: 3, delay: 2s}",
			Doc: "Try the step again when it fails: a count, or `{times, delay}`. An action that reached the page is never sent again.",
			Fields: []Field{
				{Name: "times", Type: TypeInteger, Required: true, Min: new(0), Doc: "How many more tries.", Example: "3"},
				{Name: "delay", Type: TypeDuration, Doc: "The pause before each of them.", Example: "2s"},
			},
		},
		{
			Name: "optional", Type: TypeBoolean, Example: "true",
			Doc: "Skip the step when its target is absent from the settled page, or for as long as a `timeout` beside it says. It is never healed.",
		},
		{Name: "continue_on_error", Type: TypeBoolean, Doc: "Go on when this step fails. The flow still fails.", Example: "true"},
	}
}

// BlockDefs are the definitions of steps, break and use, which every flow has without being given them.
func BlockDefs() []VerbDef {
	return []VerbDef{
		{
			Name:    VerbSteps,
			Summary: "A block of steps. With `if` it is a branch, and with `for_each` or `while` a loop.",
			Example: "for_each: [north, south]\nas: region\nsteps:\n  - goto: /sales/${{ vars.region }}",
			Fields: []Field{
				{Name: "steps", Type: typeSteps, Place: Bare, Required: true, Doc: "The steps of the block."},
				{
					Name: "else", Type: typeSteps, Place: Beside, Needs: "if", Excludes: []string{"for_each", "while"},
					Doc: "Steps that run instead when `if` is false.", Example: "[{log: Nothing to do}]",
				},
				{
					Name: "for_each", Type: TypeItems, Place: Beside, Excludes: []string{"while"}, Example: `texts(".order-id")`,
					Doc: "Run the block once for each item of a list: an expression or a YAML list. `as` names the item in `vars`.",
				},
				{Name: "while", Type: TypeCondition, Place: Beside, Doc: "Run the block for as long as this holds.", Example: `visible(".next")`},
				{
					Name: "max", Type: TypeInteger, Place: Beside, Needs: "while", Min: new(1), Default: 100,
					Doc: "The most rounds of a `while`. A loop that would need more fails.", Example: "500",
				},
			},
		},
		{Name: VerbBreak, Summary: "Leave the innermost loop.", Example: "break:\nif: not visible(\".next\")"},
		{
			Name:    VerbUse,
			Summary: "Run another flow on the same page, with the same `base_url` and handlers. It has its own `vars` and `secrets`.",
			Example: "use: login.yaml\nwith: {user: tomsmith}",
			Short:   "path",
			Result:  "the used flow's outputs",
			Fields: []Field{
				{Name: "path", Place: Bare, Required: true, Literal: true, Doc: "The flow's path, relative to this file."},
				{Name: "with", Type: TypeAny, Place: Beside, mapOnly: true, Doc: "Values for the used flow's inputs.", Example: "{user: tomsmith}"},
			},
		},
	}
}

func required(field Field) Field {
	field.Required = true
	return field
}
