package api

import (
	"context"
	"path"
	"slices"

	"pinbox/backend/fault"
	"pinbox/backend/image"
	"pinbox/backend/profile"
)

func configFileOperations() []Operation {
	return []Operation{
		call("listConfigFiles", (*Service).ListConfigFiles),
		call("createConfigFile", (*Service).CreateConfigFile),
		call("openConfigFile", (*Service).OpenConfigFile),
		call("copyStarterLayer", (*Service).CopyStarterLayer),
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
	for _, starter := range image.Starters() {
		list.Starters = append(list.Starters, StarterLayer{Name: starter.Name, Title: starter.Title})
	}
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

// CopyStarterLayer copies a starter into layers/. It leaves an edited copy alone.
func (s *Service) CopyStarterLayer(_ context.Context, request StarterLayer) (ConfigFile, error) {
	starters := image.Starters()
	at := slices.IndexFunc(starters, func(starter image.Starter) bool {
		return starter.Name == request.Name || starter.Name == request.Name+path.Ext(starter.Name)
	})
	if at < 0 {
		return ConfigFile{}, fault.New(fault.NotFound, "starter_not_found", "There is no such starter layer.", "List them to see their names.").
			WithCommand("pinbox repo starter")
	}
	name, err := s.profiles.Files.Create(profile.Layers, starters[at].Name, starters[at].Content)
	return ConfigFile{Folder: profile.Layers, Name: name}, err
}
