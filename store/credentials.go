package store

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"time"

	"github.com/assay/assay/scoring/source"
)

// GitCredential says that a team can sign in to a git host. It leaves out the secret, so it is safe to show.
type GitCredential struct {
	Host      string    `db:"host" json:"host"`
	Username  string    `db:"username" json:"username"`
	CreatedAt time.Time `db:"created_at" json:"created_at"`
}

// ErrSealed is the error for a git credential that this process has not the key of.
var ErrSealed error = &source.InputError{Message: "the team's git credential was saved under a key that this process does not have: " +
	"an admin can save it again in the settings, or whoever runs Assay can give each process the same ASSAY_GIT_KEY"}

// UseGitKey sets the key that git secrets are encrypted with, which the database never holds. It is a long random text.
func (s *Store) UseGitKey(text string) error {
	key := sha256.Sum256([]byte(text))
	block, err := aes.NewCipher(key[:])
	if err == nil {
		s.gitKey, err = cipher.NewGCMWithRandomNonce(block)
	}
	return err
}

// sealedFor keeps a secret from being opened for another team, or sent to another host, by whoever can change its row.
func sealedFor(team, host string) []byte { return []byte(team + " " + host) }

// SetGitCredential saves a team's sign-in for a host, in place of any earlier one. It needs UseGitKey.
func (s *Store) SetGitCredential(ctx context.Context, team, host, username, secret string) error {
	return exec(ctx, s.write, `INSERT INTO git_credentials (team_id, host, username, sealed, created_at) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (team_id, host) DO UPDATE SET username = excluded.username, sealed = excluded.sealed, created_at = excluded.created_at`,
		team, host, username, s.gitKey.Seal(nil, nil, []byte(secret), sealedFor(team, host)), now())
}

// GitCredentials lists a team's credentials by host.
func (s *Store) GitCredentials(ctx context.Context, team string) ([]GitCredential, error) {
	return list[GitCredential](ctx, s, `SELECT host, username, created_at FROM git_credentials WHERE team_id = ? ORDER BY host`, team)
}

// GitSecret returns a team's sign-in for a host. It is for git alone.
func (s *Store) GitSecret(ctx context.Context, team, host string) (username, secret string, err error) {
	var row struct {
		Username string
		Sealed   []byte
	}
	if err := s.get(ctx, &row, "git credential", `SELECT username, sealed FROM git_credentials WHERE team_id = ? AND host = ?`, team, host); err != nil {
		return "", "", err
	}
	if s.gitKey != nil {
		if opened, err := s.gitKey.Open(nil, nil, row.Sealed, sealedFor(team, host)); err == nil {
			return row.Username, string(opened), nil
		}
	}
	return "", "", ErrSealed
}

// DeleteGitCredential forgets a team's sign-in for a host.
func (s *Store) DeleteGitCredential(ctx context.Context, team, host string) error {
	return change(ctx, s.write, "git credential", `DELETE FROM git_credentials WHERE team_id = ? AND host = ?`, team, host)
}
