package chunked_test

import (
	"testing"

	"temporallab/lab/coursetest"
)

func TestSolution(t *testing.T) { coursetest.Solution(t) }
