package geminitest

import (
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// Marker is the colour that Point looks for. It is not magenta, which is the default of Playwright's masks.
const Marker = "#00fe7f"

// Reply answers one request. Write one by hand to look at the request, or to change the page while the model "thinks".
type Reply func(*Request) Response

// Text is the answer of a reply that needs no request, such as Plan or Yes, for use with the other stand-ins.
func (r Reply) Text() string { return r(nil).text }

// Response is what a Reply gives. Get one by calling another Reply.
type Response struct {
	status int
	body   any
	hangUp bool

	text   string
	calls  []functionCall
	finish string
}

// Point clicks on the Marker in the newest picture, and says not_found where there is none.
func Point() Reply { return PointAt(Marker) }

// PointAt is Point for another colour ("#rrggbb").
func PointAt(colour string) Reply { return Call("click", Args{"at": colour}) }

// Seek is PointAt, but scrolls down where the colour is out of view.
func Seek(colour string) Reply {
	return func(r *Request) Response {
		if _, _, found := r.Find(colour); found {
			return PointAt(colour)(r)
		}
		return Call("scroll", Args{"x": 500, "y": 500, "direction": "down", "magnitude_in_pixels": 700})(r)
	}
}

// NotFound says that the element is not there.
func NotFound(reason string) Reply { return Call("not_found", Args{"reason": reason}) }

// Call calls a function. A colour under "at" becomes x and y, read from the newest picture;
// one under "start", "end" or "destination" becomes start_x and start_y, and so on.
// Where a colour is not in the picture, the call is not_found.
func Call(name string, args Args) Reply {
	return func(r *Request) Response {
		sent := maps.Clone(args)
		for key, prefix := range map[string]string{"at": "", "start": "start_", "end": "end_", "destination": "destination_"} {
			colour, ok := args[key].(string)
			if !ok {
				continue
			}
			x, y, found := r.Find(colour)
			if !found {
				return NotFound("nothing in the picture is " + colour)(r)
			}
			delete(sent, key)
			sent[prefix+"x"], sent[prefix+"y"] = x, y
		}
		return Response{calls: []functionCall{{Name: name, Args: sent}}, finish: "STOP"}
	}
}

// Together puts the calls and words of several replies into one turn.
func Together(replies ...Reply) Reply {
	return func(r *Request) Response {
		turn := Response{finish: "STOP"}
		for _, reply := range replies {
			next := reply(r)
			turn.text, turn.calls = turn.text+next.text, append(turn.calls, next.calls...)
		}
		return turn
	}
}

// Flagged makes a reply's calls ask for a person's confirmation.
func Flagged(explanation string, reply Reply) Reply {
	return func(r *Request) Response {
		response := reply(r)
		for i, call := range response.calls {
			response.calls[i].Args = Args{"safety_decision": Args{"decision": "require_confirmation", "explanation": explanation}}
			maps.Copy(response.calls[i].Args, call.Args)
		}
		return response
	}
}

// Say answers in words and calls nothing. With no words it is an empty reply.
func Say(text string) Reply {
	return func(*Request) Response { return Response{text: text, finish: "STOP"} }
}

// JSON answers with a value.
func JSON(value any) Reply {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return Say(string(text))
}

// Do is one action of a plan. The value, and after it the row, may be left out.
func Do(action, role, label string, valueAndRow ...string) Args {
	step := Args{"action": action, "role": role, "label": label, "rationale": strings.TrimSpace("scripted " + action + " " + label)}
	for i, text := range valueAndRow {
		step[[]string{"value", "row"}[i]] = text
	}
	return step
}

// RefOf finds the first line of an outline that starts with these words and has a ref, and gives that ref.
func RefOf(outline, line string) string {
	for own := range strings.Lines(outline) {
		if match := refPattern.FindStringSubmatch(own); match != nil && strings.HasPrefix(strings.TrimSpace(own), line) {
			return match[1]
		}
	}
	return "no line " + line
}

var refPattern = regexp.MustCompile(`\[ref=(e\d+)\]`)

// Plan answers with a plan that finishes the goal and may be replayed.
func Plan(actions ...Args) Reply { return PlanWith(nil, actions...) }

// PlanWith is Plan with some of its other fields set, such as moreStepsNeeded.
func PlanWith(fields Args, actions ...Args) Reply {
	plan := Args{
		"rationale": "scripted plan", "actions": append([]Args{}, actions...),
		"moreStepsNeeded": false, "needsPointer": false, "dependsOnData": false,
	}
	maps.Copy(plan, fields)
	return JSON(plan)
}

// Yes is a verdict of success that quotes these words from the page.
func Yes(confirmingText string) Reply {
	return JSON(Args{"succeeded": true, "rationale": "scripted yes", "confirmingText": confirmingText, "dependsOnData": false})
}

// No is a verdict of failure.
func No(rationale string) Reply {
	return JSON(Args{"succeeded": false, "rationale": rationale, "confirmingText": "", "dependsOnData": false})
}

// Ending gives a reply another finish reason, such as SAFETY or MAX_TOKENS.
func Ending(reason string, reply Reply) Reply {
	return func(r *Request) Response {
		response := reply(r)
		response.finish = reason
		return response
	}
}

// BlockedPrompt answers with no candidate.
func BlockedPrompt(reason string) Reply {
	return func(*Request) Response { return Response{body: Args{"promptFeedback": Args{"blockReason": reason}}} }
}

// Busy fails with an HTTP status. A delay above 0 is how long it asks the client to wait.
func Busy(status int, delay time.Duration) Reply {
	if delay == 0 {
		return failure(status, "UNAVAILABLE", "Try again later.")
	}
	return failure(status, "UNAVAILABLE", "Try again later.", retryInfo(delay))
}

// DailyQuota says that the day's quota is spent, and like the service still names a short delay.
func DailyQuota() Reply {
	return failure(http.StatusTooManyRequests, "RESOURCE_EXHAUSTED", "You exceeded your current quota.", retryInfo(time.Millisecond), Args{
		"@type":      "type.googleapis.com/google.rpc.QuotaFailure",
		"violations": []Args{{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}},
	})
}

// NotOnFreeTier refuses as the service refuses Computer Use to a project with no billing: with a quota of zero.
func NotOnFreeTier() Reply {
	return failure(http.StatusTooManyRequests, "RESOURCE_EXHAUSTED",
		"Quota exceeded for metric: generativelanguage.googleapis.com/generate_content_free_tier_requests, limit: 0", retryInfo(time.Millisecond))
}

// HangUp drops the connection.
func HangUp() Reply { return func(*Request) Response { return Response{hangUp: true} } }

// Stall never answers. It ends when the client gives up.
func Stall() Reply {
	return func(r *Request) Response {
		<-r.ctx.Done()
		return Response{hangUp: true}
	}
}

func retryInfo(delay time.Duration) Args {
	seconds, _ := json.Marshal(delay.Seconds()) //nolint:errchkjson // A duration is finite.
	return Args{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": string(seconds) + "s"}
}

func failure(code int, status, message string, details ...Args) Reply {
	return func(*Request) Response {
		return Response{status: code, body: Args{"error": Args{"code": code, "status": status, "message": message, "details": details}}}
	}
}
