package store_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/assay/assay/scoring/leaderboard"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

const racers = 8

// processes stands for several that start at once on an empty database. A SQLite file has one server, so there they are all the same.
func processes(t *testing.T) []*store.Store {
	t.Helper()
	address, all := storetest.Database(t), make([]*store.Store, 2)
	if !store.IsPostgres(address) {
		return []*store.Store{openAt(t, address)}
	}
	var group sync.WaitGroup
	for i := range all {
		group.Go(func() { all[i] = openAt(t, address) })
	}
	group.Wait()
	return all
}

// race runs work several times at once, spread over the processes, and returns the errors.
func race(all []*store.Store, work func(db *store.Store, i int) error) (failures []error) {
	var group sync.WaitGroup
	errs, start := make([]error, racers), make(chan struct{})
	for i := range racers {
		group.Go(func() {
			<-start
			errs[i] = work(all[i%len(all)], i)
		})
	}
	close(start)
	group.Wait()
	for _, err := range errs {
		if err != nil {
			failures = append(failures, err)
		}
	}
	return failures
}

// refusals counts the errors, all of which must be ones that a user can be shown.
func refusals(t *testing.T, errs []error) int {
	t.Helper()
	for _, err := range errs {
		if _, refused := errors.AsType[*source.InputError](err); !refused && !errors.Is(err, store.ErrNotFound) {
			t.Errorf("got a fault: %v", err)
		}
	}
	return len(errs)
}

func noJob(context.Context, *sql.Tx, store.Submission) error { return nil }

// upload stores files and their submission as intake does.
func upload(ctx context.Context, db *store.Store, labels store.Labels, files map[string]string) (store.Submission, error) {
	release, err := db.Hold(ctx, team)
	if err != nil {
		return store.Submission{}, err
	}
	defer release()
	ids, err := db.SaveSnapshots(ctx, team, source.FromMap(files), nil)
	if err != nil {
		return store.Submission{}, err
	}
	return db.CreateSubmission(ctx, team, store.Draft{Labels: labels, Snapshots: ids}, noJob)
}

func filesOf(ctx context.Context, db *store.Store, id string) (map[string]string, error) {
	submission, err := db.Submission(ctx, team, id)
	if err != nil {
		return nil, err
	}
	snapshot, err := db.Snapshot(ctx, team, submission.SuiteID)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, file := range snapshot.Files {
		content, err := file.Read()
		if err != nil {
			return nil, err
		}
		files[file.Path] = string(content)
	}
	return files, nil
}

func TestRacesHaveOneWinner(t *testing.T) {
	all, ctx := processes(t), t.Context()
	db := all[0]
	invitation, signIn := invite(t, db, adminOf(team), store.AdminRole), must(db.CreateSignInLink(ctx, team, time.Hour))
	password := must(db.CreatePasswordLink(ctx, join(t, db, team, "ada", store.AdminRole).UserID, time.Hour))

	for name, work := range map[string]func(db *store.Store, i int) error{
		"a team's name in any case": func(db *store.Store, i int) error {
			return errorOf(db.CreateTeam(ctx, strings.ToUpper("platforms"[:i])+"platforms"[i:]))
		},
		"a project's name": func(db *store.Store, _ int) error { return errorOf(db.CreateProject(ctx, team, "shop", "main")) },
		"an invitation": func(db *store.Store, i int) error {
			return errorOf(db.Join(ctx, invitation, store.Account{Username: fmt.Sprint("guest", i)}))
		},
		"a sign-in link":  func(db *store.Store, _ int) error { return errorOf(db.RedeemSignInLink(ctx, signIn, time.Hour)) },
		"a password link": func(db *store.Store, _ int) error { return errorOf(db.RedeemPasswordLink(ctx, password, "hash")) },
	} {
		if lost := refusals(t, race(all, work)); lost != racers-1 {
			t.Errorf("%s: %d of %d won", name, racers-lost, racers)
		}
	}

	keyed := store.Draft{Labels: store.Labels{Project: "keyed"}, Receipt: store.Receipt{RequestKey: "once"}}
	race(all, func(db *store.Store, _ int) error { return errorOf(db.CreateSubmission(ctx, team, keyed, noJob)) })
	equal(t, must(db.Submissions(ctx, team, store.Filter{Project: "keyed"})).Total, 1)
}

func TestProcessesThatStartTogetherQueueOneJob(t *testing.T) {
	all, ctx, job := processes(t), t.Context(), store.Job{Needs: "rescore"}
	ok(t, errors.Join(race(all, func(db *store.Store, _ int) error {
		return db.AddSoleJob(ctx, job.Needs, func(tx *sql.Tx) error { return errorOf(queueOf(db).InsertTx(ctx, tx, job, nil)) })
	})...))
	equal(t, len(must(all[0].JobsNeeding(ctx, job.Needs))), 1)
}

func TestAdminsWhoAllStepDownLeaveOne(t *testing.T) {
	all, ctx := processes(t), t.Context()
	var admins []string
	for i := range racers {
		admins = append(admins, join(t, all[0], team, fmt.Sprint(i), store.AdminRole).UserID)
	}
	equal(t, refusals(t, race(all, func(db *store.Store, i int) error { return db.RemoveMember(ctx, team, admins[i]) })), 1)
	equal(t, len(must(all[0].Memberships(ctx, team))), 1)
}

func TestNoUpdateIsLost(t *testing.T) {
	all, ctx := processes(t), t.Context()
	shared := submit(t, all[0], store.Labels{Project: "shop"})
	ok(t, errors.Join(race(all, func(db *store.Store, i int) error {
		own, err := db.CreateSubmission(ctx, team, store.Draft{Labels: store.Labels{Project: "new"}}, noJob)
		if err != nil {
			return err
		}
		score(t, db, own, float64(i))
		_, spendErr := db.Account(team, shared.ID, 0).Ledger.Spend(ctx, 10, 55)
		return errors.Join(spendErr, errorOf(db.Leaderboard(ctx, team, leaderboard.Filter{})), db.AppendLog(ctx, team, shared.ID, "x"),
			db.ChangeChecklist(ctx, team, shared.ProjectID, func(c *store.Checklist) error {
				c.Obligations = append(c.Obligations, review.Obligation{Text: fmt.Sprint(i)})
				return nil
			}))
	})...))

	for _, db := range all {
		equal(t, map[string]int{
			"obligations": len(must(db.Checklist(ctx, team, shared.ProjectID)).Obligations),
			"log":         len(must(db.Log(ctx, shared, 0)).Text),
			"results":     len(standing(t, db, must(db.ProjectNamed(ctx, team, "new")).ID)),
			"tokens":      must(db.TokensSpent(ctx, team, shared.ID)),
		}, map[string]int{"obligations": racers, "log": racers, "results": racers, "tokens": 50})
	}
}

func TestAKeptLedgerSeesAnotherProcessesDeletion(t *testing.T) {
	address, ctx := storetest.Database(t), t.Context()
	reader, writer := openAt(t, address), openAt(t, address)
	first, second := submit(t, writer, store.Labels{Project: "shop"}), submit(t, writer, store.Labels{Project: "shop"})
	score(t, writer, first, 10)
	equal(t, standing(t, reader, first.ProjectID), []float64{10})
	ok(t, writer.DeleteSubmission(ctx, team, first.ID))
	score(t, writer, second, 20)
	equal(t, standing(t, reader, first.ProjectID), []float64{20})
}

func TestDeletionsNeverTakeTheFilesOfAnUpload(t *testing.T) {
	all, ctx := processes(t), t.Context()
	ok(t, errors.Join(race(all, func(db *store.Store, i int) error {
		for round := range 5 {
			// The same contents, under names that put them in different orders.
			files := map[string]string{}
			for n := range 10 {
				files[fmt.Sprint((n+i/2)%10, ".py")] = fmt.Sprint(n, round%2)
			}
			submission, err := upload(ctx, db, store.Labels{Project: "shop"}, files)
			if err != nil {
				return err
			}
			got, err := filesOf(ctx, db, submission.ID)
			equal(t, got, files)
			if err := errors.Join(err, db.DeleteSubmission(ctx, team, submission.ID)); err != nil {
				return err
			}
		}
		return nil
	})...))
}

func TestAnUploadThatLostItsHoldIsRefusedWhole(t *testing.T) {
	db, ctx := open(t), t.Context()
	files := map[string]string{"a.py": "shared"}
	earlier := must(upload(ctx, db, store.Labels{Project: "shop"}, files))
	ids := must(db.SaveSnapshots(ctx, team, source.FromMap(files), nil))
	ok(t, db.DeleteSubmission(ctx, team, earlier.ID))
	for _, snapshots := range []store.Snapshots{ids, {WholeSuiteID: ids.SuiteID}} {
		if _, err := db.CreateSubmission(ctx, team, store.Draft{Labels: earlier.Labels, Snapshots: snapshots}, noJob); err == nil {
			t.Errorf("a submission names files that are gone: %+v", snapshots)
		}
	}
}
