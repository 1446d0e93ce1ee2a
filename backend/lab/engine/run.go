package engine

import (
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// output runs a command and puts what it printed into the error when it fails.
func output(argv ...string) (string, error) {
	out, err := exec.Command(argv[0], argv[1:]...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(argv, " "), err, out)
	}
	return strings.TrimSpace(string(out)), nil
}

// Eventually reports whether done became true within the limit.
func Eventually(limit time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if done() {
			return true
		}
	}
	return false
}

func runAll(commands ...[]string) error {
	for _, argv := range commands {
		if _, err := output(argv...); err != nil {
			return err
		}
	}
	return nil
}
