package temporal

import (
	"reflect"
	"testing"

	"github.com/rpa/rpa/internal/exec/engine"
)

// A flag that is added to the engine and not to remoteSettings would do nothing on a cluster.
func TestEveryEngineFlagReachesWorkers(t *testing.T) {
	var sent engine.Options
	for field, value := range reflect.ValueOf(&sent).Elem().Fields() {
		switch {
		case field.Name == "Out", field.Name == "Dir":
		// The environment travels in the job request, and --update-snapshots is refused with a cluster.
		case field.Name == "Environment", field.Name == "UpdateSnapshots":
		case value.Kind() == reflect.Bool:
			value.SetBool(true)
		case value.Kind() == reflect.String:
			value.SetString(field.Name)
		case value.CanInt():
			value.SetInt(int64(field.Index[0]))
		}
	}
	if got := settingsOf(sent).options(); !reflect.DeepEqual(got, sent) {
		t.Errorf("a worker gets %+v, want %+v", got, sent)
	}
}
