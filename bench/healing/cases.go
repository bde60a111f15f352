package main

import (
	"embed"
	"encoding/json"
	"fmt"
	"regexp"
)

//go:embed cases page sites
var files embed.FS

// An app is one real redesign, and a line of the table.
type app struct {
	name, title string
	// setAside apps take no part in tuning. docs/healing-benchmark.md says how they and their cases were chosen.
	setAside bool
}

var (
	apps = []app{
		{name: "adminlte", title: "AdminLTE 2 to 3"},
		{name: "material", title: "Material Dashboard 2 to 3"},
		{name: "swagger", title: "Swagger UI 2 to 5"},
		{name: "aggrid", title: "AG Grid 20 to 31"},
		{name: "tinymce", title: "TinyMCE 4 to 6"},
		{name: "ckeditor", title: "CKEditor 4 to 5"},
		{name: "quill", title: "Quill 1 to 2"},
		{name: "jsoneditor", title: "JSON Editor to its Svelte rewrite"},
		{name: "survey", title: "SurveyJS 1 to 2"},
		{name: "jsonform", title: "JSON Schema forms 0.7 to 2, in Spanish"},
		{name: "consent", title: "CookieConsent 2 to 3, in German"},
		{name: "element", title: "Element UI to Element Plus, in Chinese"},
		{name: "sbadmin", title: "SB Admin 2, 3 to 4"},
		{name: "graphiql", title: "GraphiQL 1 to 3"},
		{name: "bstable", title: "Bootstrap Table 1.11 to 1.23, in Portuguese"},
		{name: "jodit", title: "Jodit 3 to 4"},
		{name: "formio", title: "Form.io 3 to 4, in French"},
		{name: "calendar", title: "FullCalendar 3 to 6, in Russian"},
		{name: "datatables", title: "Simple DataTables 2 to 9"},
		{name: "froala", title: "Froala 2 to 4"},
		{name: "plyr", title: "Plyr 2 to 3"},
		{name: "gentelella", title: "Gentelella 1 to 4"},
		{name: "antd", title: "Ant Design Vue 1 to 4, in Japanese"},
		{name: "suneditor", title: "SunEditor 2.9 to 2.47"},
		{name: "datepicker", title: "Air Datepicker 2 to 3, in Russian"},
		{name: "prime", title: "PrimeVue 2 to 4, in Italian"},
		{name: "argon", title: "Argon Dashboard 1 to 2"},
		{name: "sheet", title: "jExcel 3 to Jspreadsheet CE 5"},
		{name: "summernote", title: "Summernote 0.6 to 0.9 lite, in German"},
		{name: "antreact", title: "Ant Design 2 to 5"},
		{name: "buefy", title: "Buefy 0.6 to 3, in Dutch"},
		{name: "grapes", title: "GrapesJS 0.13 to 0.22"},
		{name: "scheduler", title: "DHTMLX Scheduler 4 to 7"},
		{name: "gallery", title: "lightGallery 1 to 2"},
		{name: "semantic", title: "Semantic UI 1 to Fomantic UI 2.9"},
		{name: "tabulator", title: "Tabulator 4 to 6"},
		{name: "w2ui", title: "w2ui 1.4 to 2"},
		{name: "mde", title: "SimpleMDE to EasyMDE"},
		{name: "wang", title: "wangEditor 3 to 5, in Chinese"},
		{name: "alert", title: "SweetAlert2 4 to 11, in Dutch"},
		{name: "uppy", title: "Uppy 0.27 to 4"},
		{name: "start", title: "SB Admin 4 to 7"},
		{name: "iview", title: "iView 2 to View UI Plus, in Korean"},
		{name: "vuetify", title: "Vuetify 1.5 to 3, in Polish"},
		{name: "vant", title: "Vant 1 to 4"},
		{name: "bsvue", title: "BootstrapVue 1 to BootstrapVueNext, in Czech"},
		{name: "query", title: "jQuery QueryBuilder 2.4 to 3"},
		{name: "rjsf", title: "react-jsonschema-form 1 to 5"},
		{name: "trix", title: "Trix 0.10 to 2"},
		{name: "media", title: "MediaElement 2 to 7"},
		{name: "deliveries", title: "DataTables 1.10 to 2, in German"},
		{name: "gantt", title: "dhtmlxGantt 4 to 9"},
		{name: "fileinput", title: "Bootstrap File Input 4 to 5"},
		{name: "freelancer", title: "Freelancer 4 to 7"},
		{name: "jasmine", title: "Jasmine 2 to 5"},
		{name: "select", title: "Bootstrap Select 1.6 to 1.14"},
		{name: "tuieditor", title: "TOAST UI Editor 1 to 3", setAside: true},
		{name: "paper", title: "Paper Dashboard 1 to 2", setAside: true},
		{name: "quasar", title: "Quasar 0.17 to 2, in Turkish", setAside: true},
		{name: "videojs", title: "Video.js 5 to 8", setAside: true},
		{name: "qunit", title: "QUnit 1 to 2", setAside: true},
		{name: "intro", title: "Intro.js 2 to 7", setAside: true},
		{name: "vxe", title: "vxe-table 2 to 4, in Chinese", setAside: true},
		{name: "trumbowyg", title: "Trumbowyg 2.0 to 2.31, in French", setAside: true},
		{name: "tabler", title: "Tabler 0.0 to 1.2", setAside: true},
		{name: "mui", title: "Material-UI 1 to MUI 5, in Swedish", setAside: true},
		{name: "bootbox", title: "Bootbox 4 to 6", setAside: true},
		{name: "redoc", title: "Redoc 1 to 2", setAside: true},
		{name: "handsontable", title: "Handsontable 7 to 16, in German", setAside: true},
		{name: "vditor", title: "Vditor 1 to 3", setAside: true},
		{name: "layui", title: "Layui 2.2 to 2.9, in Chinese", setAside: true},
		{name: "tempus", title: "Bootstrap Datetimepicker 4 to Tempus Dominus 6, in Spanish", setAside: true},
		{name: "agency", title: "Agency 4 to 7", setAside: true},
		{name: "formbuilder", title: "formBuilder 2 to 3", setAside: true},
		{name: "range", title: "Date Range Picker 2 to 3, in Portuguese", setAside: true},
		{name: "map", title: "OpenLayers 3 to 10", setAside: true},
		{name: "blog", title: "Clean Blog 1 to 6", setAside: true},
		{name: "onsen", title: "Onsen UI 1 to 2", setAside: true},
		{name: "goodtable", title: "vue-good-table 1 to 2", setAside: true},
		{name: "materialize", title: "Materialize 0.100 to 2, in Finnish", setAside: true},
		{name: "alertify", title: "alertify 0.3 to AlertifyJS 1", setAside: true},
		{name: "docsify", title: "docsify 3 to 5", setAside: true},
		{name: "framework", title: "Framework7 2 to 8", setAside: true},
		{name: "blueprint", title: "Blueprint 1 to 4", setAside: true},
		{name: "orders"}, // Our own page of twin buttons. It has mutations, and no new version.
	}
	mutations = []string{"unchanged", "scramble", "wrap", "reorder", "retag"}
)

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
