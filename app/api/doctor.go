package api

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"pinbox/backend/courier"
	"pinbox/backend/fault"
	"pinbox/backend/github"
	"pinbox/backend/hostcmd"
	"pinbox/backend/hostnet"
	"pinbox/backend/source"
)

// Check is one thing that Pinbox needs.
type Check struct {
	// ID is gh, sign_in, git, proxy, docker, workspaces or, when it fails, network. There is a sign_in for each host.
	ID    string `json:"id"`
	Title string `json:"title"`
	// Detail is what was found, when there is no Failure.
	Detail  string       `json:"detail,omitempty"`
	Failure *fault.Error `json:"failure,omitempty"`
}

// DoctorRequest chooses the checks.
type DoctorRequest struct {
	// Quick leaves out the workspaces and network checks, which may have to build the base image first.
	Quick bool `json:"quick"`
}

// Diagnosis is the result of the checks. One that depends on a failed one is left out.
type Diagnosis struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

// checkWait is how long a host or the engine has to answer.
const checkWait = 15 * time.Second

// Doctor checks gh, its sign-ins, git and Docker, all at once.
func (s *Service) Doctor(ctx context.Context, request DoctorRequest) (Diagnosis, error) {
	var gh, git, docker []Check
	var checking sync.WaitGroup
	checking.Go(func() { gh = checkGH(ctx) })
	checking.Go(func() { git = checkGit(ctx) })
	checking.Go(func() { docker = s.checkDocker(ctx, request.Quick) })
	checking.Wait()
	checks := slices.Concat(gh, git, checkProxy(), docker)
	return Diagnosis{OK: !slices.ContainsFunc(checks, func(c Check) bool { return c.Failure != nil }), Checks: checks}, ctx.Err()
}

func newCheck(id, title, detail string, err error) Check {
	if err != nil {
		return Check{ID: id, Title: title, Failure: fault.From(err)}
	}
	return Check{ID: id, Title: title, Detail: detail}
}

func checkProgram(id, title string, version hostcmd.Version, problem source.Problem) Check {
	if problem != "" {
		return newCheck(id, title, "", source.SetUp.Fault(problem, source.Repo{Host: github.DefaultHost()}))
	}
	return newCheck(id, title, version.Number+" at "+version.Path, nil)
}

func checkGH(ctx context.Context) []Check {
	version, err := hostcmd.GHVersion(ctx)
	switch {
	case err != nil:
		return []Check{checkProgram("gh", "GitHub CLI", version, source.GHMissing)}
	case version.Before(2, 17):
		return []Check{checkProgram("gh", "GitHub CLI", version, source.GHOutdated)}
	}
	waiting, cancel := context.WithTimeout(ctx, checkWait)
	defer cancel()
	hosts := github.Hosts()
	signIns := make([]Check, len(hosts))
	var checking sync.WaitGroup
	for i, host := range hosts {
		checking.Go(func() {
			login, err := github.Login(waiting, host)
			if err != nil && waiting.Err() != nil {
				err = source.SetUp.Fault(source.HostUnreachable, source.Repo{Host: host})
			}
			signIns[i] = newCheck("sign_in", "Sign-in", login+" on "+host, err)
		})
	}
	checking.Wait()
	return slices.Insert(signIns, 0, checkProgram("gh", "GitHub CLI", version, ""))
}

func checkGit(ctx context.Context) []Check {
	var problem source.Problem
	version, err := hostcmd.GitVersion(ctx)
	if err != nil {
		problem = source.GitMissing
	} else if version.Before(2, 32) {
		problem = source.GitOutdated
	}
	return []Check{checkProgram("git", "Git", version, problem)}
}

func checkProxy() []Check {
	if proxy := hostnet.HostProxy(); proxy.IsSet() {
		return []Check{newCheck("proxy", "Proxy", fmt.Sprint(proxy), nil)}
	}
	return nil
}

func (s *Service) checkDocker(ctx context.Context, quick bool) []Check {
	waiting, cancel := context.WithTimeout(ctx, checkWait)
	defer cancel()
	version, err := s.engine.Version(waiting)
	if err != nil {
		return []Check{newCheck("docker", "Docker", "", err)}
	}
	identity, err := s.engine.Identity(waiting)
	if identity.Podman {
		version = "Podman " + version
	}
	if err == nil {
		err = s.engine.CheckBuilder(waiting)
	}
	engine := newCheck("docker", "Docker", version+" at "+identity.Endpoint, err)
	if quick || err != nil {
		return []Check{engine}
	}
	detail := "copied: each sandbox takes the time and the disk of a whole checkout"
	overlay, err := s.cache.Overlay(ctx)
	if overlay {
		detail = "overlay: sandboxes share the files that they do not change"
	}
	checks := []Check{engine, newCheck("workspaces", "Workspaces", detail, err)}
	if err != nil {
		return checks
	}
	if _, err := s.driver.Network(ctx, courier.Role); err != nil {
		checks = append(checks, newCheck("network", "Network", "", err))
	}
	return checks
}
