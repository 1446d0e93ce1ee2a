package api

import (
	"context"

	"pinbox/backend/vault"
)

func secretOperations() []Operation {
	return []Operation{
		call("listSecrets", (*Service).ListSecrets),
		call("setSecret", (*Service).SetSecret),
		call("removeSecret", (*Service).RemoveSecret),
	}
}

// SecretInfo is all that can be read about a secret.
type SecretInfo struct {
	vault.Entry
	// UsedBy has the ids of the profiles that name the secret.
	UsedBy []string `json:"used_by"`
}

// SecretName names a secret.
type SecretName struct {
	Name string `json:"name"`
}

// NewSecret is a secret on its way to the keyring.
type NewSecret struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// ListSecrets returns the secrets' names. It needs no keyring.
func (s *Service) ListSecrets(context.Context, Empty) ([]SecretInfo, error) {
	entries, err := s.vault.List()
	if err != nil {
		return nil, err
	}
	secrets := make([]SecretInfo, len(entries))
	for i, entry := range entries {
		if secrets[i], err = s.describeSecret(entry); err != nil {
			return nil, err
		}
	}
	return secrets, nil
}

// SetSecret stores or replaces a secret.
func (s *Service) SetSecret(ctx context.Context, request NewSecret) (SecretInfo, error) {
	entry, err := s.vault.Set(ctx, request.Name, request.Value)
	if err != nil {
		return SecretInfo{}, err
	}
	return s.describeSecret(entry)
}

// RemoveSecret deletes a secret and says which profiles still name it.
func (s *Service) RemoveSecret(ctx context.Context, request SecretName) (SecretInfo, error) {
	entry, err := s.vault.Remove(ctx, request.Name)
	if err != nil {
		return SecretInfo{}, err
	}
	return s.describeSecret(entry)
}

func (s *Service) describeSecret(entry vault.Entry) (SecretInfo, error) {
	info := SecretInfo{Entry: entry, UsedBy: []string{}}
	profiles, err := s.profiles.List()
	for _, p := range profiles {
		if p.UsesSecret(entry.Name) {
			info.UsedBy = append(info.UsedBy, p.ID)
		}
	}
	return info, err
}
