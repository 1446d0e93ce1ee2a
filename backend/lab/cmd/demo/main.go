// Command demo does Pinbox's main job inside a lab, on sample private
// repositories, as a user who exists only for the occasion.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"pinbox/backend/lab"
	"pinbox/backend/lab/githost"
	"pinbox/backend/lab/scan"
)

func main() {
	window := flag.String("window", "", "the desktop program to open at the end")
	flag.Parse()
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := lab.Program(stop, func(t githost.T) {
		d := demo{lab.New(t, lab.Named("git.example.com")), t}
		d.mainJob()
		if *window == "" {
			heading("There is no display here, so the window stays closed.")
		} else {
			d.openWindow(*window)
		}
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
	heading("The demo's sandboxes, git host and data are removed. Your own gh login, Pinbox data and containers were not touched.")
}

type demo struct {
	*lab.World
	t githost.T
}

func (d demo) mainJob() {
	watcher := d.Watch()
	repo := d.AddSamples()
	heading("gh is signed in to %s, a git host in the lab, with a random token. These are its repositories.", d.Host.Name)
	output := d.show("browse")

	heading("Create a sandbox from a private one. The first also builds Pinbox's base image.")
	output += d.show("create", repo.FullName, "--name", "shop")

	heading("Its /workspace is the commit that the host has for main: %s.", repo.Head("main"))
	if head := d.show("exec", "shop", "--", "git", "rev-parse", "HEAD"); strings.TrimSpace(head) != repo.Head("main") {
		d.t.Fatalf("the sandbox is at another commit")
	}

	heading("A second sandbox at that commit comes from the cache.")
	start := time.Now()
	output += d.show("create", repo.FullName, "--name", "shop-2")
	fmt.Printf("That took %.2f s.\n", time.Since(start).Seconds())
	output += d.show("ls")

	heading("Search for the token, plain and encoded, in all %d calls to Docker, its events, containers, logs,\nvolumes and images, Pinbox's files and database, and the output above.", len(watcher.Calls()))
	watcher.AssertHidden(d.Token, output)
	fmt.Printf("It is in none of them. It went only over exec stdin, to %d short-lived container(s) that did the checkout.\n", len(watcher.SentTo(d.Token)))

	heading("To show that the search works, plant another token in the sandbox, in base64.")
	planted := githost.NewToken()
	plant := d.Command("pinbox", "exec", "shop-2", "--", "sh", "-c", "base64 >planted")
	plant.Stdin = strings.NewReader(planted)
	d.Run(plant)
	leaks := watcher.Leaks(planted)
	if len(leaks) == 0 {
		d.t.Fatalf("the search missed a planted token")
	}
	fmt.Println("Found in:", strings.Join(leaks, ", "))
}

func (d demo) openWindow(program string) {
	heading("Opening the window. Press Ctrl+N (⌘N on a Mac) to create a sandbox. Close it, or press Ctrl+C here, to end the demo.")
	// The display is the one thing of the real user's that the window needs.
	d.Setenv("XAUTHORITY", cmp.Or(os.Getenv("XAUTHORITY"), filepath.Join(os.Getenv("HOME"), ".Xauthority")))
	d.Setenv("XDG_RUNTIME_DIR", os.Getenv("XDG_RUNTIME_DIR"))
	window := d.Command(program)
	window.Stderr = os.Stderr
	d.Start(window)
	if state, err := window.Process.Wait(); err != nil || state.ExitCode() > 0 {
		d.t.Fatalf("the window failed: %v", cmp.Or[any](err, state))
	}
}

// show runs the CLI in front of the user and returns what it printed.
func (d demo) show(args ...string) string {
	fmt.Println("$ pinbox", strings.Join(args, " "))
	var output scan.Log
	cmd := d.Command("pinbox", args...)
	cmd.Stdout = io.MultiWriter(os.Stdout, &output)
	cmd.Stderr = cmd.Stdout
	if err := cmd.Run(); err != nil {
		d.t.Fatalf("pinbox %s: %v", args[0], err)
	}
	return output.String()
}

func heading(format string, args ...any) { fmt.Printf("\n"+format+"\n", args...) }
