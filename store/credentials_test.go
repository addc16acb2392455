package store_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

func TestAGitSecretOpensOnlyWithItsKeyForItsTeamAndHost(t *testing.T) {
	address, ctx := storetest.Database(t), t.Context()
	db, other := openAt(t, address), openAt(t, address)
	ok(t, db.UseGitKey("the key"))
	ok(t, db.SetGitCredential(ctx, team, "git.test", "me", "hunter2"))
	stored := fmt.Sprint(storetest.Rows(t, address))
	equal(t, []bool{strings.Contains(stored, "hunter2"), strings.Contains(stored, fmt.Sprintf("%x", "hunter2"))}, []bool{false, false})
	secretOf := func(db *store.Store, team, host string) (string, error) {
		username, secret, err := db.GitSecret(ctx, team, host)
		return username + ":" + secret, err
	}
	is(t, errorOf(secretOf(other, team, "git.test")), store.ErrSealed)
	ok(t, other.UseGitKey("another key"))
	is(t, errorOf(secretOf(other, team, "git.test")), store.ErrSealed)
	ok(t, other.UseGitKey("the key"))
	equal(t, must(secretOf(other, team, "git.test")), "me:hunter2")

	raw, theirs := storetest.Connect(t, address), must(db.CreateTeam(ctx, "Others")).ID
	for _, moved := range [][2]string{{team, "other.test"}, {theirs, "git.test"}} {
		raw.MustExecContext(ctx, raw.Rebind(`UPDATE git_credentials SET team_id = ?, host = ?`), moved[0], moved[1])
		is(t, errorOf(secretOf(db, moved[0], moved[1])), store.ErrSealed)
	}
}
