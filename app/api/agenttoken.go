package api

import (
	"context"

	"pinbox/backend/agent"
	"pinbox/backend/box"
	"pinbox/backend/profile"
)

func agentTokenOperations() []Operation {
	return []Operation{
		call("findAgent", (*Service).FindAgent),
		call("setProfileVariable", (*Service).SetProfileVariable),
		call("signInToClaude", (*Service).SignInToClaude),
	}
}

// Agent says how a coding agent's token can be had.
type Agent struct {
	// Claude says that Claude Code is installed, and Variable is where it looks for its token.
	Claude   bool   `json:"claude"`
	Variable string `json:"variable"`
}

// ProfileVariable is a variable on its way to a profile's env file.
type ProfileVariable struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Value string `json:"value"`
}

// FindAgent looks for Claude Code on the host.
func (s *Service) FindAgent(context.Context, Empty) (Agent, error) {
	return Agent{Claude: agent.HasClaude(), Variable: agent.ClaudeVariable}, nil
}

// SetProfileVariable puts one variable into a profile's env file, and leaves its other lines alone.
func (s *Service) SetProfileVariable(ctx context.Context, request ProfileVariable) (profile.Profile, error) {
	return s.profiles.SetVariable(ctx, request.ID, request.Name, request.Value)
}

// SignInToClaude runs `claude setup-token` and puts the token into a profile's env file.
func (s *Service) SignInToClaude(ctx context.Context, request ProfileID) (profile.Profile, error) {
	return s.SignInToClaudeAsking(ctx, request.ID, nil)
}

// SignInToClaudeAsking is SignInToClaude for a machine where no browser may open.
func (s *Service) SignInToClaudeAsking(ctx context.Context, id string, askCode agent.AskCode) (profile.Profile, error) {
	// A token is shown once, so what would refuse it is found before the user signs in.
	p, err := s.profiles.Get(id)
	if err == nil {
		_, err = s.profiles.Env(box.Plan{EnvFile: p.EnvFile})
	}
	if err != nil {
		return p, err
	}
	token, err := agent.ClaudeToken(ctx, askCode)
	if err != nil {
		return p, err
	}
	return s.profiles.SetVariable(ctx, id, agent.ClaudeVariable, token)
}
