package demo

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	ordersOnAPage   = 8
	largestQuantity = 10000
)

type orderList struct {
	Orders             []Order
	Search             string
	Status             Status
	Statuses           []Status
	Found, Page, Pages int
	// Previous and Next are empty where there is no such page.
	Previous, Next string
}

func (s *Site) listOrders(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	list := orderList{Search: query.Get("q"), Status: Status(query.Get("status")), Statuses: []Status{Open, Shipped, Delivered, Cancelled}}
	found := read(s, list.matches)
	asked, _ := strconv.Atoi(query.Get("page"))
	list.Found, list.Pages = len(found), max(1, (len(found)+ordersOnAPage-1)/ordersOnAPage)
	list.Page = min(max(asked, 1), list.Pages)
	list.Orders = found[(list.Page-1)*ordersOnAPage : min(list.Page*ordersOnAPage, len(found))]
	list.Previous, list.Next = list.link(query, list.Page-1), list.link(query, list.Page+1)
	s.render(w, r, page{template: "orders", Title: "Orders", Section: "orders", Data: list})
}

// matches are newest first.
func (l orderList) matches(state State) []Order {
	var found []Order
	search := strings.ToLower(strings.TrimSpace(l.Search))
	for _, order := range slices.Backward(state.Orders) {
		if (l.Status == "" || order.Status == l.Status) &&
			(search == "" || strings.Contains(strings.ToLower(order.Number+" "+order.Reference+" "+order.Item), search)) {
			found = append(found, order)
		}
	}
	return found
}

func (l orderList) link(query url.Values, page int) string {
	if page < 1 || page > l.Pages {
		return ""
	}
	query.Set("page", strconv.Itoa(page))
	return "/orders?" + query.Encode()
}

type orderForm struct {
	Order
	Catalogue []item
}

func orderFormPage(draft Order) page {
	return page{template: "order-form", Title: "Order supplies", Section: "orders", Data: orderForm{draft, catalogue}}
}

func (s *Site) showOrderForm(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, orderFormPage(Order{Quantity: 1}))
}

func (s *Site) placeOrder(w http.ResponseWriter, r *http.Request) {
	order, problem := orderFrom(r)
	if problem != "" {
		again := orderFormPage(order)
		again.Problem, again.status = problem, http.StatusUnprocessableEntity
		s.render(w, r, again)
		return
	}
	s.change(func(state *State) {
		order.Number = orderNumber(len(state.Orders))
		state.Orders = append(state.Orders, order)
		state.Submissions[order.Reference]++
	})
	proceed(w, r, "/orders/"+order.Number, "Order "+order.Number+" was placed.")
}

func orderFrom(r *http.Request) (order Order, problem string) {
	order = Order{
		Reference: strings.TrimSpace(r.FormValue("reference")), Item: r.FormValue("item"), Placed: today, Status: Open,
		Delivery: cmp.Or(r.FormValue("delivery"), "Standard"), Insured: r.FormValue("insured") != "", Notes: r.FormValue("notes"),
	}
	order.Quantity, _ = strconv.Atoi(r.FormValue("quantity"))
	if r.MultipartForm != nil && len(r.MultipartForm.File["attachment"]) > 0 {
		order.Attachment = r.MultipartForm.File["attachment"][0].Filename
	}
	chosen := slices.IndexFunc(catalogue, func(offer item) bool { return offer.Name == order.Item })
	switch {
	case order.Reference == "":
		return order, "Enter a reference."
	case chosen < 0:
		return order, "Choose an item."
	case order.Quantity < 1 || order.Quantity > largestQuantity:
		return order, "The quantity must be between 1 and 10,000."
	}
	order.Total = catalogue[chosen].Price * Cents(order.Quantity)
	return order, ""
}

func (s *Site) showOrder(w http.ResponseWriter, r *http.Request) {
	order := read(s, func(state State) Order { return state.Order(r.PathValue("number")) })
	if order.Number == "" {
		http.NotFound(w, r)
		return
	}
	s.render(w, r, page{template: "order", Title: "Order " + order.Number, Section: "orders", Data: order})
}

func (s *Site) cancelOrder(w http.ResponseWriter, r *http.Request) {
	number, outcome := r.PathValue("number"), " cannot be cancelled."
	s.change(func(state *State) {
		if i := state.indexOf(number); i >= 0 && state.Orders[i].Status == Open {
			state.Orders[i].Status, outcome = Cancelled, " was cancelled."
		}
	})
	back := "/orders"
	if from, err := url.Parse(r.Referer()); err == nil && from.Path == back {
		back = from.RequestURI()
	}
	proceed(w, r, back, "Order "+number+outcome)
}
