package chunked_test

import (
	"testing"

	"temporallab/lab/course/coursetest"
)

func TestSolution(t *testing.T) { coursetest.Solution(t) }
