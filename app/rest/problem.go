package rest

import (
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"pinbox/backend/fault"
)

var statuses = map[fault.Kind]int{
	fault.Failed:      http.StatusInternalServerError,
	fault.Invalid:     http.StatusBadRequest,
	fault.NotFound:    http.StatusNotFound,
	fault.Denied:      http.StatusForbidden,
	fault.Unavailable: http.StatusServiceUnavailable,
	fault.Conflict:    http.StatusConflict,
	fault.Cancelled:   http.StatusServiceUnavailable,
}

// problem is the body of every failed request. It is what the CLI prints under --json.
type problem struct {
	Fault  *fault.Error `json:"error"`
	status int
}

func (p *problem) Error() string  { return p.Fault.Error() }
func (p *problem) GetStatus() int { return p.status }

func problemOf(err error) error {
	if err == nil {
		return nil
	}
	failure := fault.From(err)
	return &problem{Fault: failure, status: statuses[failure.Kind]}
}

// newProblem words huma's own refusals. It repeats no value, since a URL may hold a password.
func newProblem(status int, _ string, causes ...error) huma.StatusError {
	failure := fault.New(fault.Invalid, "bad_request", "The request is not what this route takes.", "Compare it with /openapi.json.")
	for _, cause := range causes {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			failure = failure.WithDetails(detail.Location + ": " + detail.Message)
		}
	}
	switch status {
	case http.StatusUnprocessableEntity:
		status = http.StatusBadRequest
	case http.StatusRequestEntityTooLarge:
		failure = fault.New(fault.Invalid, "body_too_large", "The request's body is larger than 1 MiB.", "Send less.")
	}
	return &problem{Fault: failure, status: status}
}

func writeFault(w http.ResponseWriter, status int, failure *fault.Error) {
	writeJSON(w, status, problem{Fault: failure})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	_ = marshal(w, body)
}
