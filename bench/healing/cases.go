package main

import (
	"embed"
	"encoding/json"
	"fmt"
	"regexp"
)

//go:embed cases page sites
var files embed.FS

var mutations = []string{"unchanged", "scramble", "wrap", "reorder", "retag"}

// A pagePair is an old page, what became of it, and the cases on them.
type pagePair struct {
	Old   string     `json:"page_old"`
	New   string     `json:"page_new"`
	Cases []testCase `json:"cases"`

	name, mutation string
	app            app
}

// A testCase is a control on the old page, and what does its job on the new one.
type testCase struct {
	ID     string `json:"id"`
	Action string `json:"action"`
	Old    string `json:"old"`
	// New has a selector for each element that does the job. It is empty where the control is gone.
	New []string `json:"new"`
}

func (c testCase) survives() bool { return len(c.New) > 0 }

// mutated pairs the old page with a mutation of itself, for every nth case.
func (p pagePair) mutated(mutation string, every int) pagePair {
	m := pagePair{Old: p.Old, New: p.Old, name: p.name + "-" + mutation, mutation: mutation, app: p.app}
	for i := 0; i < len(p.Cases); i += every {
		c := p.Cases[i]
		c.ID, c.New = c.ID+"-"+mutation, []string{c.Old}
		m.Cases = append(m.Cases, c)
	}
	return m
}

// loadPairs gives each real redesign with one mutation of its old page, and every mutation of a page that has no new version.
func loadPairs(only *regexp.Regexp) ([]pagePair, error) {
	var pairs []pagePair
	for _, a := range apps {
		if !only.MatchString(a.name) {
			continue
		}
		text, err := files.ReadFile("cases/" + a.name + ".json")
		if err != nil {
			return nil, err
		}
		var listed []pagePair
		if err := json.Unmarshal(text, &listed); err != nil {
			return nil, fmt.Errorf("read the cases of %s: %w", a.name, err)
		}
		for n, p := range listed {
			p.app, p.name = a, fmt.Sprintf("%s-%d", a.name, n+1)
			for i := range p.Cases {
				p.Cases[i].ID = a.name + "-" + p.Cases[i].ID
			}
			if p.New != "" {
				// The name's length makes the apps start at different mutations.
				pairs = append(pairs, p, p.mutated(mutations[(n+len(a.name))%len(mutations)], 4))
				continue
			}
			for _, mutation := range mutations {
				pairs = append(pairs, p.mutated(mutation, 1))
			}
		}
	}
	return pairs, nil
}
