package spec

// source is a file's text as lines.
type source struct {
	lines []string
}

func (s *source) line(number int) string {
	if s == nil || number < 1 || number > len(s.lines) {
		return ""
	}
	return s.lines[number-1]
}
