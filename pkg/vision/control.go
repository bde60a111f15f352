package vision

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/model/provider"
)

// A server that enforces a schema gets a well-formed yes out of any model, however little it understands. So where
// a step rests on the word of an unknown model, the same request holds a control question whose answer we know.

const controlField = "controlAnswer"

var knownFamily = regexp.MustCompile(`(?i)(^|[/.])(gemini|claude|gpt-[4-9])`)

// addControl adds the question, and gives its answer.
func addControl(q *question) (sum int) {
	amount := func() int { return 11 + rand.N(38) } //nolint:gosec // It only has to vary.
	first, second := amount(), amount()
	q.prompt.line("Control question, which is not about the page", fmt.Sprintf(
		"of four bills, one of %d is paid, one of %d is unpaid, one of %d is paid and one of %d is unpaid. What do the unpaid ones add up to?",
		amount(), first, amount(), second))
	addProperty(q.schema, controlField, map[string]any{
		"type": "string", "pattern": provider.SmallNumber, "description": "The answer to the control question, in digits.",
	})
	return first + second
}

// checkControl takes the control answer out of a reply. Only a wrong number counts against the model.
func (m *Model) checkControl(reply []byte, sum int) (rest []byte, err error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(reply, &fields) != nil || fields[controlField] == nil {
		return reply, nil //nolint:nilerr // What else is wrong with the reply is for its reader to say.
	}
	given := strings.Trim(string(fields[controlField]), `" `)
	if number, unreadable := strconv.Atoi(given); unreadable == nil && number != sum {
		return nil, fault.Failed("the model %s got a simple control question wrong, so its answer is not used", m.name).
			WithHint("use a larger model, or check the page with until, assert or a selector")
	}
	delete(fields, controlField)
	return json.Marshal(fields)
}
