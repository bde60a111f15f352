package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const password = "correct-horse"

// script is one flow, written for both tools at once.
type script struct {
	yaml, js []string
	// work is what the site must have seen afterwards.
	work []string
}

func (s *script) step(yaml, js string, args ...any) {
	s.yaml = append(s.yaml, "  - "+fmt.Sprintf(yaml, args...))
	s.js = append(s.js, "  await "+fmt.Sprintf(js, args...)+";")
}

// logIn is five steps.
func (s *script) logIn(user string) *script {
	s.step(`goto: /login`, `page.goto("/login")`)
	s.step(`fill: {label: Username, value: %s}`, `page.getByLabel("Username").fill(%q)`, user)
	s.step(`fill: {label: Password, value: "${{ secrets.password }}"}`, `page.getByLabel("Password").fill(process.env.PASSWORD)`)
	s.step(`click: {role: button, name: Log in}`, `page.getByRole("button", {name: "Log in"}).click()`)
	s.step(`assert: text("h1") == "Welcome, %s"`, `expect(page.locator("h1")).toHaveText("Welcome, %s")`, user)
	s.work = append(s.work, loginRecord(user, password))
	return s
}

// place is two steps.
func (s *script) place(reference, item string, express bool) {
	s.step(`click: "#place"`, `page.locator("#place").click()`)
	s.step(`assert: text("#status") == "Placed %s"`, `expect(page.locator("#status")).toHaveText("Placed %s")`, reference)
	s.work = append(s.work, orderRecord(reference, item, express))
}

// describe is two steps.
func (s *script) describe(reference, item string) {
	s.step(`fill: {label: Reference, value: %s}`, `page.getByLabel("Reference").fill(%q)`, reference)
	s.step(`select: {label: Item, option: %s}`, `page.getByLabel("Item").selectOption(%q)`, item)
}

func (s *script) openOrder() {
	s.step(`click: {role: link, name: New order}`, `page.getByRole("link", {name: "New order"}).click()`)
}

// workload is the flows of one command.
type workload struct {
	name    string
	scripts []*script
}

func logins(count int) workload {
	w := workload{name: fmt.Sprintf("Login flows: %d", count)}
	for i := range count {
		w.scripts = append(w.scripts, new(script).logIn(fmt.Sprint("user", i)))
	}
	return w
}

func manyFlows(count int) workload {
	w := workload{name: fmt.Sprintf("%d flows of 10 steps", count)}
	for i := range count {
		s := new(script).logIn(fmt.Sprint("user", i))
		s.openOrder()
		s.describe(fmt.Sprint("R", i), "Nuts")
		s.place(fmt.Sprint("R", i), "Nuts", false)
		w.scripts = append(w.scripts, s)
	}
	return w
}

// longFlow repeats fill, select, check, click and assert.
func longFlow(steps int) workload {
	s := &script{}
	s.step(`goto: /login`, `page.goto("/login")`)
	s.openOrder()
	s.step(`assert: text("h1") == "New order"`, `expect(page.locator("h1")).toHaveText("New order")`)
	s.step(`hover: "#place"`, `page.locator("#place").hover()`)
	s.step(`press: {label: Reference, key: End}`, `page.getByLabel("Reference").press("End")`)
	for i := 0; len(s.yaml) < steps; i++ {
		reference, item, express := fmt.Sprint("R", i), []string{"Nuts", "Washers", "Bolts"}[i%3], i%2 == 0
		s.describe(reference, item)
		s.step(`%s: {label: Express}`, `page.getByLabel("Express").%s()`, map[bool]string{true: "check", false: "uncheck"}[express])
		s.place(reference, item, express)
	}
	return workload{fmt.Sprintf("One flow of %d mixed steps", steps), []*script{s}}
}

func (w workload) work() (all []string) {
	for _, s := range w.scripts {
		all = append(all, s.work...)
	}
	return all
}

// write makes flows/ for rpa, and tests/ with a configuration for Playwright Test.
func (w workload) write(dir, baseURL, browser string) error {
	files := map[string]string{"playwright.config.js": fmt.Sprintf(`module.exports = {
  testDir: "tests", fullyParallel: true, timeout: 0, reporter: "line",
  use: {baseURL: %q, viewport: {width: 1440, height: 900}, launchOptions: {executablePath: %q}},
};`, baseURL, browser)}
	// One file of tests is the quicker arrangement for Playwright Test.
	tests := `const {test, expect} = require("@playwright/test");` + "\n"
	for i, s := range w.scripts {
		files[fmt.Sprintf("flows/%04d.yaml", i)] = fmt.Sprintf("base_url: %s\nsecrets:\n  password: {env: PASSWORD}\nsteps:\n%s\n", baseURL, strings.Join(s.yaml, "\n"))
		tests += fmt.Sprintf("test(\"%d\", async ({page}) => {\n%s\n});\n", i, strings.Join(s.js, "\n"))
	}
	files["tests/all.spec.js"] = tests
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}
