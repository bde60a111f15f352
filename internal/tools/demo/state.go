package demo

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// State is what the site holds and what was done to it, by which a task can be judged.
type State struct {
	// Orders are oldest first. A new site has PO-1001 to PO-1023, and the oldest that is open is PO-1004.
	Orders []Order `json:"orders"`
	// Submissions counts the orders placed, by their reference.
	Submissions map[string]int `json:"submissions"`
	// Downloads are the numbers of the invoices fetched, in order.
	Downloads      []string `json:"downloads"`
	Settings       Settings `json:"settings"`
	Saves          int      `json:"saves"`
	Logins         int      `json:"logins"`
	AccountDeleted bool     `json:"account_deleted"`
}

// Order is a purchase order.
type Order struct {
	Number    string `json:"number"`
	Reference string `json:"reference"`
	Item      string `json:"item"`
	Quantity  int    `json:"quantity"`
	Total     Cents  `json:"total_cents"`
	// Placed is a date such as 2026-01-05.
	Placed string `json:"placed"`
	Status Status `json:"status"`
	// Delivery is Standard or Express.
	Delivery string `json:"delivery"`
	Insured  bool   `json:"insured"`
	Notes    string `json:"notes"`
	// Attachment is the uploaded file's name.
	Attachment string `json:"attachment"`
}

// Status is how far an order has come. Only an open one can be cancelled.
type Status string

// The statuses, as the site shows them.
const (
	Open      Status = "Open"
	Shipped   Status = "Shipped"
	Delivered Status = "Delivered"
	Cancelled Status = "Cancelled"
)

// Settings are what the settings page changes.
type Settings struct {
	Company       string `json:"company"`
	Email         string `json:"email"`
	WeeklySummary bool   `json:"weekly_summary"`
	// Alerts is toggled by the unlabelled bell button.
	Alerts bool `json:"alerts"`
	// Colour is picked on the canvas: grey, red, yellow, green or blue, in equal parts from the left.
	Colour string `json:"colour"`
}

// Cents is an amount of money.
type Cents int

func (c Cents) String() string {
	text := fmt.Sprintf("%d.%02d", c/100, c%100)
	for i := len(text) - len("000.00"); i > 0; i -= len("000") {
		text = text[:i] + "," + text[i:]
	}
	return "$" + text
}

// Order finds an order by its number. It is the zero Order where there is none.
func (s State) Order(number string) Order {
	if i := s.indexOf(number); i >= 0 {
		return s.Orders[i]
	}
	return Order{}
}

func (s State) indexOf(number string) int {
	return slices.IndexFunc(s.Orders, func(order Order) bool { return order.Number == number })
}

func (s State) clone() State {
	s.Orders, s.Submissions, s.Downloads = slices.Clone(s.Orders), maps.Clone(s.Submissions), slices.Clone(s.Downloads)
	return s
}

type item struct {
	Name  string
	Price Cents
}

var catalogue = []item{
	{"Packing tape", 340}, {"Shipping boxes", 185}, {"Safety gloves", 1290}, {"Pallet wrap", 2450},
	{"Label printer", 18900}, {"Bubble mailers", 65}, {"Hand truck", 12750},
}

// today never moves, so that pages and pictures are the same on every day.
const today = "2026-03-16"

func orderNumber(index int) string { return fmt.Sprintf("PO-%d", 1001+index) }

func firstState() State {
	state := State{
		Submissions: map[string]int{},
		Downloads:   []string{},
		Settings:    Settings{Company: "Example Trading", Email: "buying@example.com", Colour: "grey"},
	}
	for i, status := range []Status{
		Delivered, Delivered, Cancelled, Open, Delivered, Delivered, Open, Delivered, Shipped, Delivered, Cancelled, Open,
		Shipped, Delivered, Open, Shipped, Delivered, Open, Shipped, Cancelled, Open, Shipped, Open,
	} {
		item := catalogue[i*3%len(catalogue)]
		quantity := (2 + i*7%11) * max(1, int(2000/item.Price))
		state.Orders = append(state.Orders, Order{
			Number: orderNumber(i), Reference: fmt.Sprintf("REQ-%d", 310+i*4), Item: item.Name, Quantity: quantity,
			Total: item.Price * Cents(quantity), Status: status, Delivery: "Standard",
			Placed: time.Date(2026, time.January, 5+i*3, 0, 0, 0, 0, time.UTC).Format(time.DateOnly),
		})
	}
	return state
}
