package serve

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/rpa/rpa/internal/tools/healreview"
	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/pkg/spec"
)

// reviewHeals gives the heals after a change, which may be nil.
func (s *Server) reviewHeals(change func(*healreview.Review, []healreview.Edit) error) (any, error) {
	s.healing.Lock()
	defer s.healing.Unlock()
	review, edits, err := s.planHeals()
	if err == nil && change != nil {
		if err = change(review, edits); err == nil {
			_, edits, err = s.planHeals()
		}
	}
	heals := api.Heals{Edits: []api.Edit{}}
	for _, edit := range edits {
		shown := api.Edit{ID: editID(edit), File: filepath.ToSlash(s.flows.Shorten(edit.Path))}
		shown.Diff = strings.Replace(edit.Diff(), filepath.ToSlash(edit.Path), shown.File, 2)
		for _, heal := range edit.Heals {
			shown.Heals = append(shown.Heals, api.Heal{
				ID: healID(heal), Line: heal.Step.Pos.Line, Step: strings.TrimSpace(heal.Step.Pos.Snippet()), To: heal.To.String(), Reason: heal.Reason, Problem: heal.Problem,
			})
		}
		heals.Edits = append(heals.Edits, shown)
	}
	return heals, err
}

func (s *Server) planHeals() (*healreview.Review, []healreview.Edit, error) {
	flows, err := s.flows.Flows()
	if err != nil {
		return nil, nil, err
	}
	var valid []*spec.Flow
	for _, flow := range flows {
		if flow.Spec == nil {
			continue
		}
		// A damaged lock shows in its flow's runs, and must not hide the heals of the others.
		if _, err := healreview.Open([]*spec.Flow{flow.Spec}, ""); err == nil {
			valid = append(valid, flow.Spec)
		}
	}
	review, err := healreview.Open(valid, "")
	if err != nil {
		return nil, nil, err
	}
	edits, err := review.Plan()
	return review, edits, err
}

func shortHash(parts ...any) string {
	hash := sha256.Sum256(fmt.Appendln(nil, parts...))
	return hex.EncodeToString(hash[:12])
}

func editID(edit healreview.Edit) string { return shortHash(edit.Path, edit.Diff()) }

func healID(heal healreview.Heal) string {
	return shortHash(heal.Step.Pos.String(), heal.Step.Hash, heal.Field, heal.To.String())
}

func healsChanged() error {
	return api.Refuse(http.StatusConflict, "the heals or the flow have changed since they were listed").WithHint("look at them again")
}

func (s *Server) listHeals(http.ResponseWriter, *http.Request) (any, error) {
	return s.reviewHeals(nil)
}

func (s *Server) acceptEdit(_ http.ResponseWriter, r *http.Request) (any, error) {
	return s.reviewHeals(func(review *healreview.Review, edits []healreview.Edit) error {
		for _, edit := range edits {
			if editID(edit) != r.PathValue("id") {
				continue
			}
			loader, err := spec.NewLoader(s.flows.Verbs)
			if err == nil {
				err = review.Write([]healreview.Edit{edit}, loader.InEnvironment(s.flows.Environment).Load)
			}
			if err == nil {
				s.log.Info("accept heals", "file", s.flows.Shorten(edit.Path), "by", caller(r))
			}
			return err
		}
		return healsChanged()
	})
}

func (s *Server) rejectHeal(_ http.ResponseWriter, r *http.Request) (any, error) {
	return s.reviewHeals(func(review *healreview.Review, edits []healreview.Edit) error {
		for _, edit := range edits {
			for _, heal := range edit.Heals {
				if healID(heal) != r.PathValue("id") {
					continue
				}
				_, err := review.Reject(heal.Step.Pos.String())
				if err == nil {
					s.log.Info("reject heal", "step", s.flows.Shorten(heal.Step.Pos.String()), "by", caller(r))
				}
				return err
			}
		}
		return healsChanged()
	})
}
