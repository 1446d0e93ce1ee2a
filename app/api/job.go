package api

import (
	"context"
	"io"

	"pinbox/backend/box"
	"pinbox/backend/fault"
	"pinbox/backend/sandbox"
	"pinbox/backend/settings"
)

// Job is recorded work on a sandbox. A terminal follows it; a UI leaves it to the background.
type Job struct {
	// Warnings are about the request, and do not stay with the sandbox.
	Warnings []box.Warning

	service *Service
	job     *sandbox.Job
}

// Follower is told how a job goes. Any field may be nil.
type Follower struct {
	Changed func(Sandbox)
	Log     io.Writer
	Ask     box.Asker
}

func (s *Service) newJob(job *sandbox.Job, err error) (*Job, error) {
	if err != nil {
		return nil, err
	}
	return &Job{service: s, job: job}, nil
}

// Sandbox is the sandbox as it was when the job was recorded.
func (j *Job) Sandbox() Sandbox { return j.service.describe(j.job.Sandbox) }

// Follow does the job and returns the sandbox as it is afterwards.
func (j *Job) Follow(ctx context.Context, follower Follower) (Sandbox, error) {
	s := j.service
	record, err := j.job.Run(ctx, s.observer(follower))
	if err == nil {
		s.trimCache(ctx)
	}
	return s.describe(record), err
}

func (s *Service) observer(follower Follower) sandbox.Observer {
	observer := sandbox.Observer{Log: follower.Log, Ask: follower.Ask}
	if follower.Changed != nil {
		observer.Changed = func(record box.Sandbox) { follower.Changed(s.describe(record)) }
	}
	return observer
}

// trimCache is best effort: the next creation tries again.
func (s *Service) trimCache(ctx context.Context) {
	if preferences, err := settings.Load(s.store); err == nil {
		_ = s.cache.Trim(ctx, preferences.CacheLimitBytes)
	}
}

// detach does the job in the background. Its progress and its failure are in the record. Unless it
// is unattended, its questions wait for AnswerQuestion.
func (j *Job) detach(unattended bool) Sandbox {
	view := j.Sandbox()
	var follower Follower
	if !unattended {
		follower.Ask = j.awaitAnswer
	}
	j.service.background.Go(func(ctx context.Context) { _, _ = j.Follow(ctx, follower) })
	return view
}

func detached(job *Job, err error) (Sandbox, error) {
	if err != nil {
		return Sandbox{}, err
	}
	return job.detach(false), nil
}

func (j *Job) awaitAnswer(ctx context.Context, question box.Question) (box.Answer, error) {
	answer := make(chan box.Answer, 1)
	j.service.answers.Store(question.ID, answer)
	defer j.service.answers.Delete(question.ID)
	select {
	case given := <-answer:
		return given, nil
	case <-ctx.Done():
		return box.Answer{}, ctx.Err()
	}
}

// AnswerRequest answers a sandbox's open question.
type AnswerRequest struct {
	Name string `json:"name"`
	// Question is the id of the question that was read. Empty stands for whichever is open.
	Question string     `json:"question"`
	Answer   box.Answer `json:"answer"`
}

// AnswerQuestion lets a creation that is waiting for the user go on.
func (s *Service) AnswerQuestion(_ context.Context, request AnswerRequest) (Empty, error) {
	record, err := s.sandboxes.Get(request.Name)
	if err != nil {
		return Empty{}, err
	}
	var waiting any
	if asked := record.Question; asked != nil {
		if request.Question != "" && request.Question != asked.ID {
			return Empty{}, fault.New(fault.Conflict, "question_changed", "That answer is to an earlier question.",
				"Read the sandbox's question again, and answer that one.")
		}
		waiting, _ = s.answers.LoadAndDelete(asked.ID)
	}
	answer, open := waiting.(chan box.Answer)
	if !open {
		return Empty{}, fault.New(fault.Conflict, "no_question", "This program is not waiting for that answer.",
			"Answer in the terminal or window where the sandbox is being created.")
	}
	answer <- request.Answer
	return Empty{}, nil
}

// Resume mends what a crash has left and, in the background, finishes the creations that no process
// is working on. A program that stays calls it once when it starts.
func (s *Service) Resume() {
	s.background.Go(func(ctx context.Context) {
		_ = s.sandboxes.Recover(ctx)
		interrupted, _ := s.sandboxes.Interrupted()
		for _, id := range interrupted {
			_, _ = s.RetrySandbox(ctx, SandboxName{Name: id})
		}
	})
}
