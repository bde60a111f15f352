package spec

import (
	"slices"

	"github.com/rpa/rpa/internal/lang/target"
)

// settingFields are the keys of a flow that are evaluated before its first step. rpa.yaml has them too.
func settingFields() []Field {
	return []Field{
		{
			Name: "version", Type: TypeInteger, Literal: true, Min: new(1), Default: Version, Example: "1",
			Doc: "The version of the flow language that the file is written in.",
		},
		{Name: "base_url", Format: formatBaseURL, Doc: "What a relative URL resolves against.", Example: "https://portal.example.com"},
		{
			Name: "timeout", Type: TypeDuration, Literal: true, Default: "10s", Example: "30s",
			Doc: "How long each step may wait on the page, such as `500ms`, `10s` or `2m`.",
		},
		{Name: "browser", Type: TypeObject, Fields: BrowserFields(), Doc: "How the browser is set up.", Example: "{locale: de-DE}"},
		{Name: "vision", Type: TypeObject, Fields: VisionFields(), Doc: "How the model is used.", Example: "{max_calls: 20}"},
		mailboxField(), notifyField(),
	}
}

func flowFields() []Field {
	return slices.Concat([]Field{
		{Name: "name", Literal: true, Doc: "The flow's name in reports. By default, its file's.", Example: "Download last month's invoice"},
		{Name: "description", Type: TypeCode, Doc: "Words for people.", Example: "Runs on the first of each month."},
		{Name: "tags", Type: TypeTextList, Literal: true, nonEmpty: true, Doc: "Labels that `rpa run --tag` selects by.", Example: "[billing]"},
	}, settingFields(), []Field{
		{
			Name: "inputs", Type: TypeObjectMap, named: true, Fields: inputFields(), Example: "{user: {default: tomsmith}}",
			Doc: "Values that the caller gives, read as `inputs.name`.",
		},
		{
			Name: "secrets", Type: TypeObjectMap, named: true, Fields: secretFields(), oneOf: []string{"env", "file"},
			Doc: "Values that no output may show, read as `secrets.name`. They are never written in the flow.", Example: "{password: {env: PORTAL_PASSWORD}}",
		},
		{
			Name: "session", Type: TypeObject, Short: "flow", Example: "login.yaml",
			Doc: "A flow that runs once per run, given the inputs of the same names: a path, or `{flow, expired}`. This flow starts from its cookies and storage. `none` does without the project's.",
			Fields: []Field{
				{Name: "flow", Required: true, Literal: true, nonEmpty: true, Doc: "The flow that logs in.", Example: "login.yaml"},
				{
					Name: "expired", Type: TypeCondition, Example: `page.url contains "/login"`,
					Doc: "What shows that the login has ended. The session then runs again, and this flow starts over unless it has reached a `once` step.",
				},
			},
		},
		{
			Name: "once_per", Literal: true, Choices: []string{"hour", "day", "week", "month"}, Example: "day",
			Doc: "With `--ledger`, a row counts as new in each such period, by `browser.timezone`. By default it is sent once for good.",
		},
		scheduleField(),
		{
			Name: "data", Type: TypeObject, Short: "file", Example: "{file: orders.csv, key: order_id}",
			Doc: "A table whose rows each run the flow, with its columns as inputs: a path, or `{file, key, sheet}`.",
			Fields: []Field{
				{Name: "file", Required: true, Literal: true, nonEmpty: true, Doc: "A CSV, TSV, xlsx, JSON, JSON Lines or YAML file.", Example: "orders.csv"},
				{Name: "key", Literal: true, nonEmpty: true, Doc: "The column that identifies a row. Without one, its content does.", Example: "order_id"},
				{Name: "sheet", Literal: true, nonEmpty: true, Doc: "The sheet of a workbook. By default, the visible one that has the flow's columns.", Example: "April"},
			},
		},
		{
			Name: "handlers", Type: typeObjectList, Example: `[{when: "#cookies", steps: [{click: {text: Reject all}}]}]`,
			Doc: "Steps for overlays that may appear at any moment. They are checked before each action and while it waits.",
			Fields: []Field{
				{Name: "when", Type: TypeTarget, Required: true, Doc: "The target whose appearance starts the steps.", Example: `"#cookies"`},
				{Name: "steps", Type: typeSteps, Required: true, Doc: "The steps that clear it away.", Example: "[{click: {text: Reject all}}]"},
			},
		},
		{Name: "steps", Type: typeSteps, Required: true, Doc: "What the flow does, in order.", Example: "[{goto: /login}]"},
		{
			Name: "finally", Type: typeSteps, Example: "[{goto: /logout}]",
			Doc: "Steps that run at the end, also after a failure, a timeout or the first interrupt. If they fail, the flow fails.",
		},
		{
			Name: "outputs", Type: TypeAny, mapOnly: true, Example: `{total: "${{ vars.total }}"}`,
			Doc: "The flow's results, computed before `finally`. After a failure, those that cannot be computed are null.",
		},
	})
}

func inputFields() []Field {
	return []Field{
		{
			Name: "type", Literal: true, Choices: []string{"string", "number", "boolean", "list", "object"}, Default: "string",
			Doc: "What kind of value it is.", Example: "number",
		},
		{Name: "default", Type: TypeAny, Literal: true, Doc: "The value where none is given. An input without one is required.", Example: "tomsmith"},
		{Name: "description", Type: TypeCode, Doc: "Words for people.", Example: "Whose invoices to fetch"},
		{Name: "env", Literal: true, Format: formatEnv, Doc: "An environment variable that gives the value.", Example: "PORTAL_USER"},
	}
}

func secretFields() []Field {
	return []Field{
		{Name: "env", Literal: true, Format: formatEnv, Doc: "The environment variable that holds it.", Example: "PORTAL_PASSWORD"},
		{Name: "file", Literal: true, nonEmpty: true, Doc: "The file that holds it.", Example: "/run/secrets/portal"},
		{
			Name: "origins", Type: TypeTextList, Literal: true, Format: formatOrigin, Example: `["https://portal.example.com"]`,
			Doc: "Type it only into frames of these origins.",
		},
		{Name: "optional", Type: TypeBoolean, Literal: true, Doc: "Let the flow start without it.", Example: "true"},
	}
}

// stepFields are the keys that may stand beside any verb.
func stepFields() []Field {
	return append([]Field{
		{Name: "id", Literal: true, Format: formatID, Doc: "A stable name for the lock file and reports.", Example: "pay"},
		{Name: "description", Type: TypeCode, Doc: "Words for people.", Example: "Pay the invoice"},
		{Name: "if", Type: TypeCondition, Doc: "Run the step only if this holds. It is checked once, with no waiting.", Example: "vars.total > 0"},
		{Name: "until", Type: TypeCondition, Doc: "An expression that must come to hold after the step.", Example: `page.url contains "/done"`},
		{Name: "as", Literal: true, Format: formatName, Doc: "The name in `vars` for the step's result, or for the item of a `for_each`.", Example: "total"},
		{
			Name: "fallback", Literal: true, Choices: []string{"auto", "local", "off"}, Example: "local",
			Doc: "How far to go when the target matches nothing: `auto` may ask the model, `local` only compares fingerprints, and `off` fails.",
		},
		{
			Name: "once", Type: TypeBoolean, Literal: true, Example: "true",
			Doc: "The step's effect must not happen twice. A run that reached it and did not pass is in doubt, and is left for a person. Its `fallback` defaults to `off`. `false` says that the step is safe to repeat.",
		},
	}, OptionFields()...)
}

const orRegex = " Words, or `{regex: pattern}`."

// regexFields are the keys of the map that may stand for a target's words.
var regexFields = []Field{{
	Name: "regex", Required: true, Format: formatRegex, Example: "'^Save( draft)?$'",
	Doc: "A regular expression in RE2 syntax, with no slashes around it. Start it with `(?i)` to ignore letter case.",
}}

// targetFields are the keys of a target's map.
var targetFields = []Field{
	{Name: "selector", Format: formatSelector, Doc: "A Playwright selector: CSS, XPath or `text=`.", Example: `"#login"`},
	{Name: "role", Choices: target.Roles, Format: formatRole, Doc: "The element's ARIA role. Add `name` to say which one.", Example: "button"},
	{Name: "name", Needs: "role", Format: formatWords, Doc: "The accessible name of the element with this `role`." + orRegex, Example: "Log in"},
	{Name: "label", Format: formatWords, Doc: "The label of a form control." + orRegex, Example: "Username"},
	{Name: "text", Format: formatWords, Doc: "Text that the element shows." + orRegex, Example: "Log in"},
	{Name: "placeholder", Format: formatWords, Doc: "The placeholder of a field." + orRegex, Example: "Search"},
	{Name: "test_id", Format: formatWords, Doc: "The element's `data-testid`." + orRegex, Example: "submit"},
	{Name: "alt", Format: formatWords, Doc: "The alternative text of an image." + orRegex, Example: "Company logo"},
	{Name: "title", Format: formatWords, Doc: "The element's `title` attribute." + orRegex, Example: "Close"},
	{Name: "exact", Type: TypeBoolean, Doc: "Match words whole and in their letter case, `has_text` too. Otherwise any part matches, in any case.", Example: "true"},
	{Name: "has_text", Format: formatWords, Doc: "Keep only the matches that hold this text." + orRegex, Example: "Order 17"},
	{Name: "nth", Type: TypeInteger, Doc: "Which of the visible matches to take. They count from 0, and -1 is the last.", Example: "0"},
	{Name: "within", Type: TypeTarget, Doc: "Look only inside this target.", Example: "{role: row, has_text: Order 17}"},
	{Name: "frame", Type: TypeTextList, Format: formatSelector, Doc: "The selector of the iframe to look in, or a list for nested frames.", Example: `"#payment"`},
	{Name: "describe", nonEmpty: true, Doc: "The element in words, for the model. Alone, it is a target that the model finds once and the lock file remembers.", Example: "the password box"},
}

// locatingKeys are those of which a target needs at least one.
var locatingKeys = append(slices.Clone(target.LocatorKeys), "describe")

func findField(fields []Field, name string) *Field {
	for i := range fields {
		if fields[i].Name == name {
			return &fields[i]
		}
	}
	return nil
}
