package githost

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

func (h *Host) routeLFS() {
	h.mux.HandleFunc("POST /{owner}/{repo}/info/lfs/objects/batch", h.lfsBatch)
	h.mux.HandleFunc("GET /{owner}/{repo}/info/lfs/objects/{oid}", h.lfsDownload)
	h.mux.HandleFunc("PUT /{owner}/{repo}/info/lfs/objects/{oid}", h.lfsUpload)
}

// HasLFS reports whether the repository's LFS store has an object with this content.
func (r *Repo) HasLFS(content string) bool {
	_, ok := r.lfs.Load(lfsID(content))
	return ok
}

// DropLFS removes the object with this content from the repository's LFS store.
func (r *Repo) DropLFS(content string) { r.lfs.Delete(lfsID(content)) }

func lfsID(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func (h *Host) lfsBatch(w http.ResponseWriter, r *http.Request) {
	var batch struct {
		Operation string
		Objects   []struct {
			OID  string
			Size int64
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&batch); err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	upload := batch.Operation == "upload"
	repo, status := h.authorize(r, upload)
	if repo == nil {
		refuseGit(w, status)
		return
	}
	objects := []object{}
	for _, wanted := range batch.Objects {
		reply := object{"oid": wanted.OID, "size": wanted.Size}
		switch _, stored := repo.lfs.Load(wanted.OID); {
		case stored != upload:
			// Like GitHub's, an action brings its own Authorization header.
			action := object{"href": repo.URL() + "/info/lfs/objects/" + wanted.OID}
			if authorization := r.Header.Get("Authorization"); authorization != "" {
				action["header"] = object{"Authorization": authorization}
			}
			reply["actions"] = object{batch.Operation: action}
		case !stored:
			reply["error"] = object{"code": http.StatusNotFound, "message": "Object does not exist on the server"}
		}
		objects = append(objects, reply)
	}
	w.Header().Set("Content-Type", "application/vnd.git-lfs+json")
	_ = json.NewEncoder(w).Encode(object{"transfer": "basic", "objects": objects})
}

func (h *Host) lfsDownload(w http.ResponseWriter, r *http.Request) {
	repo, status := h.authorize(r, false)
	if repo == nil {
		refuseGit(w, status)
		return
	}
	content, ok := repo.lfs.Load(r.PathValue("oid"))
	if !ok {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = io.WriteString(w, content.(string))
}

func (h *Host) lfsUpload(w http.ResponseWriter, r *http.Request) {
	repo, status := h.authorize(r, true)
	if repo == nil {
		refuseGit(w, status)
		return
	}
	content, err := io.ReadAll(r.Body)
	if err != nil || lfsID(string(content)) != r.PathValue("oid") {
		http.Error(w, "the content does not match its id", http.StatusUnprocessableEntity)
		return
	}
	repo.lfs.Store(r.PathValue("oid"), string(content))
}
