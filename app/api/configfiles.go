package api

import (
	"context"

	"pinbox/backend/profile"
)

func configFileOperations() []Operation {
	return []Operation{
		call("listConfigFiles", (*Service).ListConfigFiles),
		call("createConfigFile", (*Service).CreateConfigFile),
		call("openConfigFile", (*Service).OpenConfigFile),
	}
}

// ConfigFiles are the names of the files that a profile can refer to.
type ConfigFiles struct {
	// Dir is the config folder.
	Dir      string         `json:"dir"`
	Secrets  []string       `json:"secrets"`
	Layers   []string       `json:"layers"`
	Hooks    []string       `json:"hooks"`
	Starters []StarterLayer `json:"starters"`
}

// StarterLayer is a layer that ships with Pinbox.
type StarterLayer struct {
	// Name is what its copy in layers/ is called.
	Name  string `json:"name"`
	Title string `json:"title,omitempty"`
}

// ConfigFile is a file in secrets, layers, hooks or workflows.
type ConfigFile struct {
	Folder profile.Folder `json:"folder"`
	Name   string         `json:"name"`
}

// ListConfigFiles returns names, and never contents.
func (s *Service) ListConfigFiles(context.Context, Empty) (ConfigFiles, error) {
	files := s.profiles.Files
	list := ConfigFiles{Dir: string(files), Secrets: files.List(profile.EnvFiles), Layers: files.List(profile.Layers), Hooks: files.List(profile.Hooks)}
	return list, nil
}

// CreateConfigFile makes a file from its folder's template.
func (s *Service) CreateConfigFile(_ context.Context, file ConfigFile) (ConfigFile, error) {
	name, err := s.profiles.Files.Create(file.Folder, file.Name, "")
	return ConfigFile{Folder: file.Folder, Name: name}, err
}

// OpenConfigFile shows a file in the user's text editor.
func (s *Service) OpenConfigFile(ctx context.Context, file ConfigFile) (Empty, error) {
	return Empty{}, s.profiles.Files.Open(ctx, file.Folder, file.Name)
}
