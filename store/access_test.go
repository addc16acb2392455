package store_test

import (
	"slices"
	"testing"
	"time"

	"github.com/assay/assay/store"
)

func invite(t *testing.T, db *store.Store, by store.Caller, role store.Role) (secret string) {
	t.Helper()
	_, secret, err := db.Invite(t.Context(), by, role, "", time.Hour)
	ok(t, err)
	return secret
}

func adminOf(team string) store.Caller {
	return store.Caller{Team: store.Team{ID: team}, Role: store.AdminRole}
}

// join puts an account in a team, and makes it if there is none of that name.
func join(t *testing.T, db *store.Store, team, username string, role store.Role) store.Caller {
	t.Helper()
	account, _ := db.AccountNamed(t.Context(), username)
	account.Username = username
	return must(db.Join(t.Context(), invite(t, db, adminOf(team), role), account))
}

// keys are all the ways in that a person has made.
type keys struct{ session, memberToken, adminToken, invitation string }

func keysOf(t *testing.T, db *store.Store, admin store.Caller) keys {
	t.Helper()
	token := func(role store.Role) string {
		_, secret, err := db.CreateToken(t.Context(), admin, store.Token{Name: admin.UserID + string(role), Role: role})
		ok(t, err)
		return secret
	}
	return keys{must(db.OpenSession(t.Context(), admin, time.Hour)), token(store.MemberRole), token(store.AdminRole), invite(t, db, admin, store.AdminRole)}
}

// roles returns what each key gives, which is nothing for one that has ended.
func (k keys) roles(t *testing.T, db *store.Store) [4]store.Role {
	session, _ := db.CallerOfSession(t.Context(), k.session)
	member, _ := db.CallerOfToken(t.Context(), k.memberToken)
	admin, _ := db.CallerOfToken(t.Context(), k.adminToken)
	invitation, _ := db.Invitation(t.Context(), k.invitation)
	return [4]store.Role{session.Role, member.Role, admin.Role, invitation.Role}
}

var allKeys = [4]store.Role{"admin", "member", "admin", "admin"}

func TestWhoStepsDownOrLeavesKeepsNoWayBack(t *testing.T) {
	db, ctx := open(t), t.Context()
	other := must(db.CreateTeam(ctx, "Others")).ID
	ada, bob, cy := join(t, db, team, "ada", store.AdminRole), join(t, db, team, "bob", store.AdminRole), join(t, db, team, "cy", store.MemberRole)
	adas, bobs, bobsElsewhere := keysOf(t, db, ada), keysOf(t, db, bob), keysOf(t, db, join(t, db, other, "bob", store.AdminRole))
	link := must(db.CreateMembersPasswordLink(ctx, team, cy.UserID, time.Hour))

	refusedWith(t, db.SetRole(ctx, team, bob.UserID, store.PullRequestRole), "the role is member or admin")
	is(t, db.SetRole(ctx, other, cy.UserID, store.AdminRole), store.ErrNotFound)
	is(t, db.RemoveMember(ctx, other, cy.UserID), store.ErrNotFound)
	ok(t, db.SetRole(ctx, team, bob.UserID, store.AdminRole))
	equal(t, bobs.roles(t, db), allKeys)
	equal(t, must(db.AccountOfPasswordLink(ctx, link)).Username, "cy")

	ok(t, db.SetRole(ctx, team, bob.UserID, store.MemberRole))
	equal(t, bobs.roles(t, db), [4]store.Role{"member", "member"})
	is(t, errorOf(db.AccountOfPasswordLink(ctx, link)), store.ErrNotFound)
	refusedWith(t, db.SetRole(ctx, team, ada.UserID, store.MemberRole), "this is the team's only admin: make someone else an admin first")

	ok(t, db.RemoveMember(ctx, team, bob.UserID))
	join(t, db, team, "bob", store.AdminRole)
	equal(t, [][4]store.Role{bobs.roles(t, db), bobsElsewhere.roles(t, db), adas.roles(t, db)}, [][4]store.Role{{}, allKeys, allKeys})
	ok(t, db.RemoveMember(ctx, team, cy.UserID))
	is(t, errorOf(db.AccountNamed(ctx, "cy")), store.ErrNotFound)
}

func TestAPasswordLinkOpensOneTeamAndEndsItsSessions(t *testing.T) {
	db, ctx := open(t), t.Context()
	equal(t, must(db.HasAccounts(ctx)), false)
	ada, other := join(t, db, team, "ada", store.MemberRole), must(db.CreateTeam(ctx, "Others")).ID
	equal(t, must(db.HasAccounts(ctx)), true)
	session := must(db.OpenSession(ctx, ada, time.Hour))
	is(t, errorOf(db.CreateMembersPasswordLink(ctx, other, ada.UserID, time.Hour)), store.ErrNotFound)
	is(t, errorOf(db.RedeemPasswordLink(ctx, must(db.CreatePasswordLink(ctx, ada.UserID, -time.Second)), "late")), store.ErrNotFound)
	equal(t, must(db.RedeemPasswordLink(ctx, must(db.CreateMembersPasswordLink(ctx, team, ada.UserID, time.Hour)), "new")), ada.UserID)
	equal(t, must(db.AccountNamed(ctx, "ADA")).PasswordHash, "new")
	is(t, errorOf(db.CallerOfSession(ctx, session)), store.ErrNotFound)

	link := must(db.CreateMembersPasswordLink(ctx, team, ada.UserID, time.Hour))
	join(t, db, other, "ada", store.MemberRole)
	is(t, errorOf(db.RedeemPasswordLink(ctx, link, "stolen")), store.ErrNotFound)
	refusedWith(t, errorOf(db.CreateMembersPasswordLink(ctx, team, ada.UserID, time.Hour)),
		"this account is not your team's alone, so its link must come from the server: assay sign-in-link --user NAME")
}

func TestAnInvitationStaysOpenUntilItIsUsedOrRevoked(t *testing.T) {
	db, ctx := open(t), t.Context()
	ada := join(t, db, team, "ada", store.MemberRole)
	made, secret, err := db.Invite(ctx, adminOf(team), store.AdminRole, " for Bob ", time.Hour)
	ok(t, err)
	_, _, err = db.Invite(ctx, adminOf(team), store.MemberRole, "two\nlines", time.Hour)
	refusedWith(t, err, "the note must be one line of UTF-8 text")
	for refusal, account := range map[string]store.Account{
		"that username is taken": {Username: "ADA"},
		"the username is empty":  {Username: " "},
		"that account is in the team already, so the invitation is still open for someone else": {ID: ada.UserID},
	} {
		refusedWith(t, errorOf(db.Join(ctx, secret, account)), refusal)
	}
	is(t, db.RevokeInvitation(ctx, "another", made.ID), store.ErrNotFound)
	equal(t, must(db.Invitations(ctx, team)), []store.Invitation{made})
	equal(t, made.Note, "for Bob")
	ok(t, db.RevokeInvitation(ctx, team, made.ID))
	is(t, errorOf(db.Join(ctx, secret, store.Account{Username: "bob"})), store.ErrNotFound)
}

func TestATokenGivesNoMoreThanItsMakerMay(t *testing.T) {
	db, ctx := open(t), t.Context()
	ada, bob := join(t, db, team, "ada", store.AdminRole), join(t, db, team, "bob", store.MemberRole)
	must(db.CreateProject(ctx, team, "shop", "main"))
	type powers struct{ Admin, RunsServer, Limited bool }
	for _, test := range []struct {
		maker   store.Caller
		wanted  store.Token
		powers  powers
		refusal string
	}{
		{maker: bob, wanted: store.Token{Name: "plain"}},
		{maker: bob, wanted: store.Token{Name: "forks", Role: store.PullRequestRole}, powers: powers{Limited: true}},
		{maker: bob, wanted: store.Token{Name: "shop's", Project: "shop"}, powers: powers{Limited: true}},
		{maker: ada, wanted: store.Token{Name: "all", Role: store.AdminRole}, powers: powers{Admin: true, RunsServer: true}},
		{maker: adminOf(must(db.CreateTeam(ctx, "Others")).ID), wanted: store.Token{Name: "all", Role: store.AdminRole}, powers: powers{Admin: true}},
		{maker: bob, wanted: store.Token{Name: "x", Role: store.AdminRole}, refusal: "only an admin can make an admin token"},
		{maker: ada, wanted: store.Token{Name: "x", Role: "owner"}, refusal: "a token's role is member, pull_request or admin"},
		{maker: ada, wanted: store.Token{Name: "x", Project: "bank"}, refusal: "not found"},
		{maker: ada, wanted: store.Token{Name: " "}, refusal: "the token's name is empty"},
		{maker: ada, wanted: store.Token{Name: "plain"}, refusal: "the team has a token of that name: choose another"},
		{
			maker: ada, wanted: store.Token{Name: "x", Role: store.AdminRole, Project: "shop"},
			refusal: "an admin token is for the whole team: leave the project out, or choose another role",
		},
	} {
		_, secret, err := db.CreateToken(ctx, test.maker, test.wanted)
		if test.refusal != "" {
			refusedWith(t, err, test.refusal)
			continue
		}
		caller := must(db.CallerOfToken(ctx, secret))
		equal(t, []any{powers{caller.IsAdmin(), caller.RunsServer(), caller.Limited()}, caller.Project}, []any{test.powers, test.wanted.Project})
	}
}

func TestATokenIsManagedByItsMakerAndByAdmins(t *testing.T) {
	db, ctx := open(t), t.Context()
	ada, bob := join(t, db, team, "ada", store.AdminRole), join(t, db, team, "bob", store.MemberRole)
	ok(t, db.SetToken(ctx, team, "admin", "configured"))
	adas, _, _ := db.CreateToken(ctx, ada, store.Token{Name: "ada's"})
	bobs, secret, _ := db.CreateToken(ctx, bob, store.Token{Name: "bob's"})
	session := must(db.OpenSession(ctx, must(db.CallerOfToken(ctx, secret)), time.Hour))
	seen := func(caller store.Caller) map[string]bool {
		used := map[string]bool{}
		for _, token := range must(db.Tokens(ctx, caller)) {
			used[token.Name] = token.UsedAt != nil
		}
		return used
	}
	equal(t, seen(ada), map[string]bool{"admin": false, "ada's": false, "bob's": true})
	equal(t, seen(bob), map[string]bool{"bob's": true})

	is(t, db.RevokeToken(ctx, bob, adas.ID), store.ErrNotFound)
	is(t, db.RevokeToken(ctx, adminOf("another"), adas.ID), store.ErrNotFound)
	tokens := must(db.Tokens(ctx, ada))
	configured := tokens[slices.IndexFunc(tokens, func(token store.Token) bool { return token.Configured })]
	refusedWith(t, db.RevokeToken(ctx, ada, configured.ID),
		"this token comes from the server's settings: to replace it, restart with another ASSAY_ADMIN_TOKEN, or without one and without the file admin-token")
	ok(t, db.RevokeToken(ctx, ada, bobs.ID))
	is(t, errorOf(db.CallerOfSession(ctx, session)), store.ErrNotFound)
}

func TestOnlyANewAdminTokenSignsOutAndOnlyThoseWithoutAnAccount(t *testing.T) {
	db, ctx := open(t), t.Context()
	ok(t, db.SetToken(ctx, team, "admin", "old"))
	nameless, named := must(db.OpenSession(ctx, adminOf(team), time.Hour)), must(db.OpenSession(ctx, join(t, db, team, "ada", store.MemberRole), time.Hour))
	ok(t, db.SetToken(ctx, team, "admin", "old"))
	equal(t, must(db.CallerOfSession(ctx, nameless)).Role, store.AdminRole)
	ok(t, db.SetToken(ctx, team, "admin", "new"))
	is(t, errorOf(db.CallerOfSession(ctx, nameless)), store.ErrNotFound)
	equal(t, must(db.CallerOfSession(ctx, named)).Username, "ada")
}

func TestASessionMovesOnlyAmongItsAccountsTeams(t *testing.T) {
	db, ctx := open(t), t.Context()
	ada, other := join(t, db, team, "ada", store.AdminRole), must(db.CreateTeam(ctx, "Others")).ID
	hers := keysOf(t, db, ada)
	is(t, db.SwitchTeam(ctx, hers.session, other), store.ErrNotFound)
	join(t, db, other, "ada", store.MemberRole)
	is(t, db.SwitchTeam(ctx, must(db.OpenSession(ctx, must(db.CallerOfToken(ctx, hers.adminToken)), time.Hour)), other), store.ErrNotFound)
	ok(t, db.SwitchTeam(ctx, hers.session, other))
	moved := must(db.CallerOfSession(ctx, hers.session))
	equal(t, []any{moved.Team.ID, moved.Role}, []any{other, store.MemberRole})
}
