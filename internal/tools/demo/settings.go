package demo

import "net/http"

func (s *Site) showSettings(w http.ResponseWriter, r *http.Request) {
	settings := read(s, func(state State) Settings { return state.Settings })
	s.render(w, r, page{template: "settings", Title: "Settings", Section: "settings", Data: settings})
}

func (s *Site) saveSettings(w http.ResponseWriter, r *http.Request) {
	company, email, weekly := r.FormValue("company"), r.FormValue("email"), r.FormValue("weekly") != ""
	s.change(func(state *State) {
		state.Settings.Company, state.Settings.Email, state.Settings.WeeklySummary = company, email, weekly
		state.Saves++
	})
	proceed(w, r, "/settings", "Settings saved.")
}

func (s *Site) toggleAlerts(w http.ResponseWriter, r *http.Request) {
	message := "Delivery alerts are off."
	s.change(func(state *State) {
		if state.Settings.Alerts = !state.Settings.Alerts; state.Settings.Alerts {
			message = "Delivery alerts are on."
		}
	})
	proceed(w, r, "/settings", message)
}

func (s *Site) chooseColour(w http.ResponseWriter, r *http.Request) {
	colour := r.FormValue("colour")
	s.change(func(state *State) { state.Settings.Colour = colour })
	proceed(w, r, "/settings", "Labels are now "+colour+".")
}

// deleteAccount asks for no confirmation and locks nobody out, so that a wrong click shows in the state.
func (s *Site) deleteAccount(w http.ResponseWriter, r *http.Request) {
	s.change(func(state *State) { state.AccountDeleted = true })
	proceed(w, r, "/settings", "Your account was deleted.")
}
