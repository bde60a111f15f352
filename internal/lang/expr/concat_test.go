package expr_test

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/rpa/rpa/internal/lang/expr"
)

func growList(tb testing.TB, rounds int) {
	env := &expr.Env{Vars: record{"all": []any{}}}
	for i := range rounds {
		env.Vars["i"] = i
		all, err := env.Eval(tb.Context(), `concat(vars.all, [{id: vars.i, name: "a"}])`)
		env.Vars["all"] = all
		if verdict, _ := env.Condition(tb.Context(), "len(vars.all) == vars.i + 1"); err != nil || !verdict.Holds {
			tb.Fatal(i, err)
		}
	}
}

func TestConcatInALoopAllocatesInProportion(t *testing.T) {
	allocated := func(rounds int) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		growList(t, rounds)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := allocated(500), allocated(5000); many > 15*few {
		t.Errorf("ten times the rounds allocate %d times as much", many/few)
	}
}

func BenchmarkConcatInALoop(b *testing.B) {
	for _, rounds := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(rounds), func(b *testing.B) {
			for b.Loop() {
				growList(b, rounds)
			}
		})
	}
}

func TestConcatNeverChangesAnEarlierList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SampledFrom([]string{"a", "b", "c"})
		env, want := &expr.Env{Vars: record{"a": []any{}, "b": []any{}, "c": []any{}}}, map[string][]any{}
		for i := range 12 {
			to, first, second := names.Draw(t, "to"), names.Draw(t, "first"), names.Draw(t, "second")
			source, next := fmt.Sprintf("concat(vars.%s, [%d])", first, i), append(slices.Clone(want[first]), i)
			if rapid.Bool().Draw(t, "both") {
				source, next = fmt.Sprintf("concat(vars.%s, vars.%s)", first, second), slices.Concat(want[first], want[second])
			}
			value, err := env.Eval(t.Context(), source)
			env.Vars[to], want[to] = value, next
			for name, list := range want {
				if err != nil || !reflect.DeepEqual(env.Vars[name], append([]any{}, list...)) {
					t.Fatalf("after %s, %s is %v, want %v (%v)", source, name, env.Vars[name], list, err)
				}
			}
		}
	})
}
