//go:build soak

package desktop

import "testing"

func TestTwoHundredSandboxesTakeNoMoreDockerCalls(t *testing.T) { checkDockerCalls(t, 200) }
