package engine

import (
	"context"
	"maps"
	"slices"

	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/pkg/spec"
)

// addGuards puts a used flow's vision.mask and vision.allowed_origins in force beside its caller's. The origins hold
// until restore is called. The masks hold to the end, since what they hide may stay on the page.
func (r *flowRun) addGuards(ctx context.Context, used *spec.Flow, env *expr.Env) (restore func(), err error) {
	guards := slices.DeleteFunc(spec.VisionFields(), func(field spec.Field) bool { return field.Name != "mask" && field.Name != "allowed_origins" })
	own, err := stepenv.Resolve(ctx, env, used.Vision, guards)
	if err != nil {
		return nil, err
	}
	outer := r.shared.Vision
	for _, mask := range stepenv.Get[[]expr.Resolved](own, "mask") {
		r.shared.Page.Screen.AddMask(mask.Target)
	}
	if own.Has("allowed_origins") {
		r.shared.Vision = maps.Clone(outer)
		callers := origin.OfEach(outer.Texts("allowed_origins"))
		r.shared.Vision["allowed_origins"] = slices.DeleteFunc(own.Texts("allowed_origins"), func(address string) bool {
			return outer.Has("allowed_origins") && !slices.Contains(callers, origin.Of(address))
		})
	}
	return func() { r.shared.Vision = outer }, nil
}
