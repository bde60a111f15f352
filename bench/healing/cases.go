package main

import (
	"embed"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
)

//go:embed cases page sites
var files embed.FS

// A group is a line of the table.
type group struct {
	app, title string
	heldOut    bool
}

var (
	redesigns = []group{
		{app: "adminlte", title: "AdminLTE 2 to 3"},
		{app: "swagger", title: "Swagger UI 2 to 5"},
		{app: "tinymce", title: "TinyMCE 4 to 6"},
		{app: "survey", title: "SurveyJS 1 to 2"},
		{app: "jsoneditor", title: "JSON Editor to its Svelte rewrite"},
		{app: "sbadmin", title: "SB Admin 2, 3 to 4", heldOut: true},
		{app: "graphiql", title: "GraphiQL 1 to 3", heldOut: true},
	}
	mutations = []string{"unchanged", "scramble", "wrap", "reorder", "retag"}
)

// A testCase is a control on an old page, and what does its job on a new one.
type testCase struct {
	ID      string `json:"id"`
	Action  string `json:"action"`
	PageOld string `json:"page_old"`
	PageNew string `json:"page_new"`
	Old     string `json:"old"`
	// New has a selector for each element that does the job. It is empty where the control is gone.
	New []string `json:"new"`

	app, mutation string
}

func (c testCase) survives() bool { return len(c.New) > 0 }

func (c testCase) mutated(mutation string) testCase {
	c.ID, c.PageNew, c.New, c.mutation = c.ID+"-"+mutation, c.PageOld, []string{c.Old}, mutation
	return c
}

// loadCases gives the real redesigns, one mutation of every fourth, and every mutation of the page of orders.
func loadCases(only *regexp.Regexp) ([]testCase, error) {
	var cases []testCase
	for _, redesign := range redesigns {
		more, err := readCases(redesign.app)
		if err != nil {
			return nil, err
		}
		cases = append(cases, more...)
	}
	for i, count := 0, len(cases); i < count; i += 4 {
		cases = append(cases, cases[i].mutated(mutations[i/4%len(mutations)]))
	}
	orders, err := readCases("orders")
	for _, c := range orders {
		for _, mutation := range mutations {
			cases = append(cases, c.mutated(mutation))
		}
	}
	return slices.DeleteFunc(cases, func(c testCase) bool { return !only.MatchString(c.ID) }), err
}

func readCases(app string) ([]testCase, error) {
	text, err := files.ReadFile("cases/" + app + ".json")
	if err != nil {
		return nil, err
	}
	var cases []testCase
	if err := json.Unmarshal(text, &cases); err != nil {
		return nil, fmt.Errorf("read the cases of %s: %w", app, err)
	}
	for i := range cases {
		cases[i].app, cases[i].ID = app, app+"-"+cases[i].ID
	}
	return cases, nil
}
