package engine_test

import (
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
)

func TestMain(m *testing.M) { flowtest.Main(m) }
