package suggest

import "testing"

func TestHint(t *testing.T) {
	names := []string{"label", "base_url", "id", "if"}
	for word, want := range map[string]string{
		"lable": "did you mean label?", "baseUrl": "did you mean base_url?", "ID": "did you mean id?",
		// Every short word is one typo from another, so that is no evidence.
		"is": "there are label, base_url, id and if", "colour": "there are label, base_url, id and if",
	} {
		if have := Hint(word, names, "there are"); have != want {
			t.Errorf("%s gives %q, want %q", word, have, want)
		}
	}
}
