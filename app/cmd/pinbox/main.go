// Command pinbox makes Docker sandboxes of repositories at exact commits.
package main

import (
	"os"

	"pinbox/app/cli"
)

func main() { os.Exit(cli.Main()) }
