package spec

import (
	"fmt"
	"path/filepath"
)

// Pos is a place in a file. Line and Col count from 1, and Col and Width count characters.
type Pos struct {
	File  string
	Line  int
	Col   int
	Width int
	src   *source
}

// String is "file:line:col".
func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col) }

// Snippet is the whole source line.
func (p Pos) Snippet() string { return p.src.line(p.Line) }

// Resolve gives the location of a file to read whose path was written at this place.
func (p Pos) Resolve(path string) string {
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(p.File), path)
}

// after is what follows the place on its line.
func (p Pos) after() string { return p.src.from(p.Line, p.Col+p.Width) }

// spelling is the source text at the place.
func (p Pos) spelling() string {
	rest := p.src.from(p.Line, p.Col)
	return rest[:len(rest)-len(p.after())]
}
