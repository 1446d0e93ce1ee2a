// Command bridgetypes writes the TypeScript types of api.Operations to the file that it is given.
package main

import (
	"bytes"
	"log"
	"os"

	"pinbox/app/api"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: bridgetypes FILE")
	}
	text, err := typeScript(api.Operations())
	if err != nil {
		log.Fatal(err)
	}
	// An unchanged file is left alone, so that Vite does not reload.
	if old, _ := os.ReadFile(os.Args[1]); bytes.Equal(old, text) {
		return
	}
	if err := os.WriteFile(os.Args[1], text, 0o644); err != nil {
		log.Fatal(err)
	}
}
