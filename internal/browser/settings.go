package browser

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/lang/target"
)

// The size that Gemini's Computer Use works best at.
var defaultViewport = Size{Width: 1440, Height: 900}

// Size is in CSS pixels.
type Size struct{ Width, Height int }

// Location is a place on earth, in degrees. Accuracy is in metres.
type Location struct{ Latitude, Longitude, Accuracy float64 }

// ClientCertificate is shown to one origin. It has Cert and Key, in PEM, or PFX.
type ClientCertificate struct {
	Origin, Passphrase string
	Cert, Key, PFX     []byte
}

// Login is a user's name and password.
type Login struct{ Username, Password string }

// Settings configure a session. The zero value is a plain desktop browser.
type Settings struct {
	// BaseOrigin is the only origin that gets Headers and, where it is set, HTTPLogin.
	BaseOrigin        string
	Viewport          Size
	Device            string
	Locale            string
	Timezone          string
	Headers           map[string]string
	HTTPLogin         *Login
	Proxy             string
	ProxyLogin        *Login
	IgnoreHTTPSErrors bool
	Permissions       []string
	ColorScheme       string
	UserAgent         string
	Location          *Location
	Certificate       *ClientCertificate
	// State is cookies and storage to start from, as Session.State gives them.
	State []byte

	// Redactor knows the text, and Masks are the targets, that no screenshot may show.
	Redactor *secret.Redactor
	Masks    []target.Target
	// MayType can refuse text for a frame of some origin. It may be nil.
	MayType func(text, origin string) error

	// NoProbe leaves the page's own world untouched. Each action then watches for movement, as if a timer were pending.
	NoProbe bool

	// Console has the driver send every console message, for PageLog.
	Console bool
	Capture CaptureOptions
	// Recoverable lets Recover stop a script that never ends, at the cost of a call for each tab.
	Recoverable bool
}

func (s Settings) contextOptions(devices map[string]*playwright.DeviceDescriptor) (playwright.BrowserNewContextOptions, error) {
	options := playwright.BrowserNewContextOptions{
		Viewport: new(playwright.Size(defaultViewport)), Locale: optional(s.Locale), TimezoneId: optional(s.Timezone),
		IgnoreHttpsErrors: &s.IgnoreHTTPSErrors, Permissions: s.Permissions,
	}
	if s.Device != "" {
		device := findDevice(devices, s.Device)
		if device == nil {
			return options, fault.Failed("there is no device %q", s.Device).WithHint(`use one of Playwright's names, such as "Pixel 7" or "iPhone 15"`)
		}
		options.Viewport, options.Screen, options.UserAgent = device.Viewport, device.Screen, &device.UserAgent
		options.DeviceScaleFactor, options.IsMobile, options.HasTouch = &device.DeviceScaleFactor, &device.IsMobile, &device.HasTouch
	}
	if s.Viewport != (Size{}) {
		options.Viewport = new(playwright.Size(s.Viewport))
	}
	options.UserAgent, options.ColorScheme = cmp.Or(optional(s.UserAgent), options.UserAgent), (*playwright.ColorScheme)(optional(s.ColorScheme))
	if at := s.Location; at != nil {
		options.Geolocation = &playwright.Geolocation{Latitude: at.Latitude, Longitude: at.Longitude, Accuracy: &at.Accuracy}
		options.Permissions = append([]string{"geolocation"}, s.Permissions...)
	}
	if c := s.Certificate; c != nil {
		options.ClientCertificates = []playwright.ClientCertificate{{Origin: c.Origin, Cert: c.Cert, Key: c.Key, Pfx: c.PFX, Passphrase: &c.Passphrase}}
	}
	if login := s.HTTPLogin; login != nil {
		options.HttpCredentials = &playwright.HttpCredentials{Username: login.Username, Password: login.Password, Origin: optional(s.BaseOrigin)}
	}
	if s.Proxy != "" {
		options.Proxy = &playwright.Proxy{Server: s.Proxy}
		if login := s.ProxyLogin; login != nil {
			options.Proxy.Username, options.Proxy.Password = &login.Username, &login.Password
		}
	}
	if s.State != nil && json.Unmarshal(s.State, &options.StorageState) != nil {
		return options, errNotAState
	}
	return options, nil
}

func findDevice(devices map[string]*playwright.DeviceDescriptor, name string) *playwright.DeviceDescriptor {
	for known, device := range devices {
		if strings.EqualFold(known, name) {
			return device
		}
	}
	return nil
}

func settingsRefused(err error) error {
	if refusal, ok := errors.AsType[*driverError](err); ok {
		return fault.Failed("the browser refused its settings: %w", refusal).WithHint("correct the flow's browser key")
	}
	return err
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// AddMask hides a target in all later screenshots and outlines.
func (sc *Screen) AddMask(mask target.Target) {
	settings := &sc.session.settings
	if !slices.ContainsFunc(settings.Masks, func(known target.Target) bool { return known.String() == mask.String() }) {
		settings.Masks = append(settings.Masks, mask)
	}
}

// HasMasks reports whether any target is hidden.
func (sc *Screen) HasMasks() bool { return len(sc.session.settings.Masks) > 0 }
