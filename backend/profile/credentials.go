package profile

import (
	"fmt"
	"slices"
	"strings"

	"pinbox/backend/box"
	"pinbox/backend/plain"
	"pinbox/backend/source"
	"pinbox/backend/vault"
)

const maxCredentials = 100

// checkedCredentials leaves out incomplete rows and keeps the last row of each host.
// A secret need not exist yet: a checkout warns when it is missing.
func checkedCredentials(rows []box.HostCredential) ([]box.HostCredential, error) {
	const field = "submodule_credentials"
	if len(rows) > maxCredentials {
		return nil, invalid(field, fmt.Sprintf("A repository can have %d credentials at most.", maxCredentials), "Remove some.")
	}
	checked := []box.HostCredential{}
	for _, row := range rows {
		row.Secret, row.User = strings.TrimSpace(row.Secret), strings.TrimSpace(row.User)
		if strings.TrimSpace(row.Host) == "" || row.Secret == "" {
			continue
		}
		var err error
		if row.Host, err = source.ParseHost(row.Host); err != nil {
			return nil, err
		}
		if err := vault.CheckName(row.Secret); err != nil {
			return nil, err
		}
		if len(row.User) > maxNameLength || strings.Contains(row.User, ":") || plain.Line(row.User) != row.User {
			return nil, invalid(field, fmt.Sprintf("The user name for %s is not valid.", row.Host), "Give the name alone, with no colon or password.")
		}
		checked = append(slices.DeleteFunc(checked, func(earlier box.HostCredential) bool { return earlier.Host == row.Host }), row)
	}
	return checked, nil
}

// UsesSecret reports whether one of the profile's credentials names the secret.
func (p Profile) UsesSecret(name string) bool {
	return slices.ContainsFunc(p.SubmoduleCredentials, func(row box.HostCredential) bool { return strings.EqualFold(row.Secret, name) })
}
