package jobs

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/store"
)

// CredentialHost returns the name that a credential is kept under, for a host or an http(s) URL.
// It is empty for anything else.
func CredentialHost(address string) string {
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return ""
	}
	usualPort, isHTTP := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	if !isHTTP {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(parsed.Host), usualPort)
}

// fetch stores a git submission's files, so that a later attempt scores the same commit.
func (q *Queue) fetch(ctx context.Context, job store.Job, submission store.Submission) (none store.Snapshots, _ error) {
	team := submission.TeamID
	if err := q.Store.SetProgress(ctx, team, submission.ID, store.Progress{Stage: store.Fetching}); err != nil {
		return none, err
	}
	remote := source.Remote{URL: submission.GitURL, Ref: submission.Ref, BaselineRef: submission.BaselineRef, Path: submission.Path, Branches: submission.Branch == ""}
	options := Taking(q.Limits, submission.Execution)
	fetched, err := q.fetchAs(ctx, team, remote, options)
	if err != nil {
		return none, err
	}
	release, err := q.Store.Hold(ctx, team)
	if err != nil {
		return none, err
	}
	defer release()
	// The files of a submission that was deleted meanwhile would be left with nothing to delete them by.
	if _, err := q.Store.Submission(ctx, team, submission.ID); err != nil {
		return none, err
	}
	snapshots, err := Keep(ctx, q.Store, team, options, fetched.Suite, fetched.Baseline)
	if err != nil {
		return none, err
	}
	found := store.Fetched{Snapshots: snapshots, Commit: fetched.Commit, Branches: fetched.Branches}
	if job.NamesDefault {
		found.DefaultBranch = fetched.DefaultBranch
	}
	return snapshots, q.Store.SetFetched(ctx, submission, found)
}

// fetchAs uses the team's credential for the host, if it has one.
func (q *Queue) fetchAs(ctx context.Context, team string, remote source.Remote, options source.Options) (*source.Fetched, error) {
	if username, secret, err := q.Store.GitSecret(ctx, team, CredentialHost(remote.URL)); err == nil {
		remote.Credential = &source.Credential{Username: username, Secret: secret}
	} else if !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	return source.Fetcher{Allow: q.GitAllow}.Fetch(ctx, remote, options)
}
