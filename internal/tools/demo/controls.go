package demo

import (
	"encoding/json"
	"net/http"
	"slices"
)

func (s *Site) showControls(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, page{template: "controls", Title: "Demo controls"})
}

func (s *Site) showState(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(s.State())
}

func (s *Site) changeLook(w http.ResponseWriter, r *http.Request) {
	look := Look(r.FormValue("look"))
	if !slices.Contains([]Look{Old, Redesigned, Removed}, look) {
		http.Error(w, "look must be old, redesigned or removed", http.StatusBadRequest)
		return
	}
	s.SetLook(look)
	proceed(w, r, "/demo", "The look is now: "+string(look)+".")
}

func (s *Site) resetState(w http.ResponseWriter, r *http.Request) {
	s.Reset()
	proceed(w, r, "/demo", "Orders and settings are as they were at the start.")
}
