package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/assay/assay/server/intake"
	"github.com/assay/assay/server/problem"
	"github.com/assay/assay/store"
)

// Labels is what both forms of a request have.
type Labels struct {
	Project       string `json:"project,omitempty" doc:"Created on first use. By default, the name of the archive, folder or repository."`
	Generator     string `json:"generator,omitempty" doc:"Who or what wrote the tests, such as human or cursor."`
	Branch        string `json:"branch,omitempty" doc:"By default, the branch that ref is on, or else the project's default branch."`
	DefaultBranch string `json:"default_branch,omitempty" doc:"The project's default branch, if this is its first submission and no other was chosen. By default, the git repository's where no branch is given, or else main."`
	Commit        string `json:"commit,omitempty"`
	Tests         string `json:"tests,omitempty" doc:"Score only the tests in this folder or file."`
	Lang          string `json:"lang,omitempty" doc:"Score only the tests in this language."`
	Review        bool   `json:"review,omitempty" doc:"Send the tests, and the source that they exercise, to the panel of models."`
	Run           bool   `json:"run,omitempty" doc:"Run the suite and its baseline in the server's sandbox. An admin must have turned that on for the team."`
	Mutate        bool   `json:"mutate,omitempty" doc:"Run them, and then run them against small injected bugs."`
}

// GitRequest asks for a suite in a git repository to be scored.
type GitRequest struct {
	GitURL      string `json:"git_url"`
	Ref         string `json:"ref,omitempty" doc:"A branch, tag or commit. By default, the repository's default branch."`
	BaselineRef string `json:"baseline_ref,omitempty" doc:"The ref to compare with."`
	Path        string `json:"path,omitempty" doc:"A subfolder of the repository."`
	Labels
}

// UploadRequest describes the multipart form that intake reads.
type UploadRequest struct {
	Suite          []huma.FormFile `json:"suite" nullable:"false" doc:"One zip, tar or tar.gz, or files named by their relative paths."`
	Baseline       []huma.FormFile `json:"baseline,omitempty" nullable:"false" doc:"The suite to compare with, in the same form. By default, the named project's latest on its default branch."`
	Report         []huma.FormFile `json:"report,omitempty" nullable:"false" doc:"Results, coverage or mutants: JUnit XML, TRX, go test -json, LCOV, Cobertura, JaCoCo XML, a Go cover profile, Stryker JSON or PIT XML."`
	BaselineReport []huma.FormFile `json:"baseline_report,omitempty" nullable:"false" doc:"The same, of the baseline. By default, those of the project's latest submission of the same files."`
	WholeRun       bool            `json:"whole_run,omitempty" doc:"The reports cover every test that the project runs, so a test that they lack is never discovered."`
	Labels
}

// Repeating is the part of an input that makes a request safe to send twice.
type Repeating struct {
	Key   string `header:"Idempotency-Key" maxLength:"200" doc:"Requests with the same key are one submission."`
	Reuse bool   `query:"reuse" doc:"Answer with the last submission on the branch, if this upload repeats it within a day."`
}

// submitInput has no body, because huma would take only one of the two media types, and would not stream an upload.
type submitInput struct {
	Exchange
	Waiting
	Repeating
}

type submitOutput struct {
	Status   int
	Location string `header:"Location"`
	Body     Submission
}

func (s *service) addSubmit() {
	register(s, huma.Operation{
		OperationID: "submit", Method: http.MethodPost, Path: "/submissions", Summary: "Submit a suite", DefaultStatus: http.StatusAccepted,
	}, s.submit)
	schemas := s.huma.OpenAPI().Components.Schemas
	upload := huma.SchemaFromType(schemas, reflect.TypeFor[UploadRequest]())
	for _, name := range []string{"suite", "baseline", "report", "baseline_report"} {
		upload.Properties[name].Items = &huma.Schema{Type: huma.TypeString, Format: "binary"}
	}
	operation := s.huma.OpenAPI().Paths["/submissions"].Post
	operation.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{
		"multipart/form-data": {Schema: upload},
		"application/json":    {Schema: schemas.Schema(reflect.TypeFor[GitRequest](), true, "")},
	}}
	finished := *operation.Responses["202"]
	finished.Description = "It finished within the wait, as done or as failed."
	operation.Responses["200"] = &finished
}

func (s *service) submit(ctx context.Context, team string, in *submitInput) (*submitOutput, error) {
	wait, err := in.duration()
	if err != nil {
		return nil, err
	}
	submission, err := s.takeIn(ctx, team, in.Exchange, in.Repeating)
	if err != nil {
		return nil, err
	}
	out := &submitOutput{Status: http.StatusAccepted, Location: Prefix + "/submissions/" + submission.ID, Body: s.show(in.Exchange, submission)}
	if wait > 0 {
		if out.Body, err = s.await(ctx, in.Exchange, team, submission.ID, wait); out.Body.Status.Finished() {
			out.Status = http.StatusOK
		}
	}
	return out, err
}

func (s *service) takeIn(ctx context.Context, team string, e Exchange, repeating Repeating) (store.Submission, error) {
	switch mediaType, _, _ := mime.ParseMediaType(e.request.Header.Get("Content-Type")); mediaType {
	case "multipart/form-data":
		form, err := s.Intake.ReadForm(e.response, e.request)
		defer form.Close()
		if err != nil {
			return store.Submission{}, err
		}
		form.Key, form.Reuse = repeating.Key, repeating.Reuse
		return s.Intake.Submit(ctx, team, form.Request)
	case "application/json":
		if err := s.Intake.CheckRoom(e.response, e.request); err != nil {
			return store.Submission{}, err
		}
		request, err := readGitRequest(e)
		if err != nil {
			return store.Submission{}, err
		}
		request.Key = repeating.Key
		return s.Intake.Submit(ctx, team, request)
	}
	return store.Submission{}, huma.Error415UnsupportedMediaType(
		"send files as multipart/form-data (curl -F suite=@FILE), or a git_url with Content-Type: application/json")
}

func readGitRequest(e Exchange) (intake.Request, error) {
	const most = 64 << 10
	decoder := json.NewDecoder(http.MaxBytesReader(e.response, e.request.Body, most))
	decoder.DisallowUnknownFields()
	var r GitRequest
	err := decoder.Decode(&r)
	wrongType, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch _, overLimit := errors.AsType[*http.MaxBytesError](err); {
	case overLimit:
		err = huma.Error413RequestEntityTooLarge("the JSON is larger than the limit of 64 KiB")
	case isWrongType && wrongType.Field != "":
		err = problem.Invalid("%s must be a %s", strings.TrimPrefix(wrongType.Field, "Labels."), wrongType.Type)
	case isWrongType || errors.Is(err, io.EOF) || err == nil && decoder.More():
		err = problem.Invalid("the body must be one JSON object with a git_url")
	case err != nil:
		err = problem.Invalid("the JSON is not valid: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return intake.Request{
		Labels:        store.Labels{Project: r.Project, Generator: r.Generator, Branch: r.Branch, Commit: r.Commit},
		DefaultBranch: r.DefaultBranch,
		GitSource:     store.GitSource{GitURL: r.GitURL, Ref: r.Ref, BaselineRef: r.BaselineRef, Path: r.Path},
		Scope:         store.Scope{OnlyTests: r.Tests, OnlyLang: r.Lang},
		Review:        r.Review,
		Execution:     store.Execution{Run: r.Run, Mutate: r.Mutate},
	}, err
}
