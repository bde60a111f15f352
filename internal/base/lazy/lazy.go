// Package lazy puts off work that would otherwise slow every start of the program.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp is regexp.MustCompile for a package's variable, compiled when it is first called.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
