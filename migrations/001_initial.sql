-- +goose Up
CREATE TABLE teams (
    id                 TEXT PRIMARY KEY,
    name               TEXT NOT NULL UNIQUE,
    ranked             BOOLEAN NOT NULL DEFAULT FALSE,
    run_tests          BOOLEAN NOT NULL DEFAULT FALSE,
    fetch_dependencies BOOLEAN NOT NULL DEFAULT FALSE,
    created_at         TIMESTAMP NOT NULL
);
INSERT INTO teams (id, name, created_at) VALUES ('default', 'Default', CURRENT_TIMESTAMP);

CREATE TABLE users (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    name_key      TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    created_at    TIMESTAMP NOT NULL
);

CREATE TABLE members (
    team_id    TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    user_id    TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    role       TEXT NOT NULL,
    created_at TIMESTAMP NOT NULL,
    PRIMARY KEY (team_id, user_id)
);
CREATE INDEX members_by_user ON members (user_id);

CREATE TABLE projects (
    id             TEXT PRIMARY KEY,
    team_id        TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    name           TEXT NOT NULL,
    -- The name in lower case, beyond the ASCII that SQL knows.
    name_key       TEXT NOT NULL,
    default_branch TEXT NOT NULL DEFAULT 'main',
    -- The secret in the address of the project's badge, or NULL while it has none.
    badge          TEXT UNIQUE,
    -- Counts the changes to the project's results, so that a copy in memory knows when it is stale.
    revision       BIGINT NOT NULL DEFAULT 0,
    -- The same for the reviews of its submissions, which a study in memory rests on.
    review_revision BIGINT NOT NULL DEFAULT 0,
    created_at     TIMESTAMP NOT NULL,
    UNIQUE (team_id, name_key)
);

-- Tokens, sessions, invitations and links keep only the SHA-256 of their secret.
CREATE TABLE tokens (
    hash       TEXT PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    team_id    TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL DEFAULT 'admin',
    -- A configured token comes from the server's settings, which would bring it back if it were revoked.
    configured BOOLEAN NOT NULL DEFAULT TRUE,
    user_id    TEXT REFERENCES users (id) ON DELETE CASCADE,
    project_id TEXT REFERENCES projects (id) ON DELETE CASCADE,
    created_at TIMESTAMP NOT NULL,
    used_at    TIMESTAMP,
    UNIQUE (team_id, name)
);

-- A session with no user is an admin's who has no account. One that a token opened ends with the token.
CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    team_id    TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    user_id    TEXT REFERENCES users (id) ON DELETE CASCADE,
    token_id   TEXT REFERENCES tokens (id) ON DELETE CASCADE,
    expires_at TIMESTAMP NOT NULL
);

CREATE TABLE sign_in_links (
    hash       TEXT PRIMARY KEY,
    team_id    TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    expires_at TIMESTAMP NOT NULL
);

CREATE TABLE invitations (
    hash       TEXT PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    team_id    TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    role       TEXT NOT NULL,
    note       TEXT NOT NULL,
    invited_by TEXT REFERENCES users (id) ON DELETE CASCADE,
    expires_at TIMESTAMP NOT NULL
);

CREATE TABLE password_links (
    hash       TEXT PRIMARY KEY,
    user_id    TEXT NOT NULL UNIQUE REFERENCES users (id) ON DELETE CASCADE,
    expires_at TIMESTAMP NOT NULL
);

CREATE TABLE git_credentials (
    team_id    TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    host       TEXT NOT NULL,
    username   TEXT NOT NULL,
    -- The secret under AES-GCM, with a key that is not in the database.
    sealed     BYTEA NOT NULL,
    created_at TIMESTAMP NOT NULL,
    PRIMARY KEY (team_id, host)
);

-- Contents are shared within a team and never across teams, so that one team's uploads tell it nothing of another's.
CREATE TABLE blobs (
    team_id TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    hash    BYTEA NOT NULL,
    zstd    BYTEA NOT NULL,
    PRIMARY KEY (team_id, hash)
);

CREATE TABLE snapshots (
    id         TEXT PRIMARY KEY,
    team_id    TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    skipped    TEXT NOT NULL,
    complete   BOOLEAN NOT NULL DEFAULT FALSE,
    created_at TIMESTAMP NOT NULL
);
CREATE INDEX snapshots_by_team ON snapshots (team_id, id);

-- A path is bytes, since a file's name need not be UTF-8. It may be too long for an index, so its hash is the key.
CREATE TABLE snapshot_files (
    snapshot_id TEXT NOT NULL REFERENCES snapshots (id) ON DELETE CASCADE,
    path_key    BYTEA NOT NULL,
    path        BYTEA NOT NULL,
    size        BIGINT NOT NULL,
    team_id     TEXT NOT NULL,
    hash        BYTEA NOT NULL,
    PRIMARY KEY (snapshot_id, path_key),
    FOREIGN KEY (team_id, hash) REFERENCES blobs (team_id, hash)
);
CREATE INDEX snapshot_files_by_blob ON snapshot_files (team_id, hash);

CREATE TABLE submissions (
    id                TEXT PRIMARY KEY,
    team_id           TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    project_id        TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    generator         TEXT NOT NULL,
    -- Empty is the project's default branch.
    branch            TEXT NOT NULL,
    commit_id         TEXT NOT NULL,
    git_url           TEXT NOT NULL,
    git_ref           TEXT NOT NULL,
    git_baseline_ref  TEXT NOT NULL,
    git_path          TEXT NOT NULL,
    only_tests        TEXT NOT NULL,
    only_lang         TEXT NOT NULL,
    -- What the submitter asked for besides reading.
    review            BOOLEAN NOT NULL DEFAULT FALSE,
    run               BOOLEAN NOT NULL DEFAULT FALSE,
    mutate            BOOLEAN NOT NULL DEFAULT FALSE,
    suite_id          TEXT REFERENCES snapshots (id),
    baseline_id       TEXT REFERENCES snapshots (id),
    -- A run needs all of a project's files. They are snapshots of their own, which no page or prompt reads.
    whole_suite_id    TEXT REFERENCES snapshots (id),
    whole_baseline_id TEXT REFERENCES snapshots (id),
    -- Set once retention has taken the four snapshots away.
    source_removed    BOOLEAN NOT NULL DEFAULT FALSE,
    -- The client's Idempotency-Key, and a hash of all that it asked for.
    request_key       TEXT NOT NULL DEFAULT '',
    request_digest    TEXT NOT NULL DEFAULT '',
    -- The submission whose suite is the baseline of a bare upload. It may since have been deleted.
    compared_with     TEXT NOT NULL DEFAULT '',
    status            TEXT NOT NULL,
    error             TEXT NOT NULL DEFAULT '',
    stage             TEXT NOT NULL DEFAULT '',
    files_done        BIGINT NOT NULL DEFAULT 0,
    files_total       BIGINT NOT NULL DEFAULT 0,
    -- A summary of the scorecard, so that lists and charts never decode one.
    score             DOUBLE PRECISION,
    formula           BIGINT NOT NULL DEFAULT 0,
    evidence          TEXT NOT NULL DEFAULT '',
    tests             BIGINT NOT NULL DEFAULT 0,
    effective_tests   BIGINT NOT NULL DEFAULT 0,
    findings          BIGINT NOT NULL DEFAULT 0,
    verdict           TEXT NOT NULL DEFAULT '',
    wins              BIGINT NOT NULL DEFAULT 0,
    losses            BIGINT NOT NULL DEFAULT 0,
    ties              BIGINT NOT NULL DEFAULT 0,
    outcomes          TEXT NOT NULL DEFAULT '{}',
    created_at        TIMESTAMP NOT NULL,
    finished_at       TIMESTAMP
);
-- A list goes by the index of its narrowest filter, which also has the columns of the wider ones, so that it reads no row to count.
CREATE INDEX submissions_by_team ON submissions (team_id, created_at, id);
CREATE INDEX submissions_by_project ON submissions (project_id, created_at, id, generator, branch, verdict, status);
CREATE INDEX submissions_by_generator ON submissions (team_id, generator, created_at, id, branch, project_id, verdict, status);
CREATE INDEX submissions_by_branch ON submissions (team_id, branch, created_at, id, project_id, verdict, status);
CREATE INDEX submissions_by_status ON submissions (team_id, status, created_at, id);
CREATE INDEX submissions_by_verdict ON submissions (team_id, verdict, created_at, id, status);
CREATE UNIQUE INDEX submissions_by_request ON submissions (team_id, request_key) WHERE request_key <> '';
-- These find what a deletion leaves unused.
CREATE INDEX submissions_by_suite ON submissions (suite_id);
CREATE INDEX submissions_by_baseline ON submissions (baseline_id);
CREATE INDEX submissions_by_whole_suite ON submissions (whole_suite_id) WHERE whole_suite_id IS NOT NULL;
CREATE INDEX submissions_by_whole_baseline ON submissions (whole_baseline_id) WHERE whole_baseline_id IS NOT NULL;

CREATE TABLE scorecards (
    submission_id TEXT PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
    zstd          BYTEA NOT NULL
);

-- What rankings need of a scorecard: its numbers with neither settings nor ignores.
CREATE TABLE results (
    submission_id   TEXT PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
    score           DOUBLE PRECISION NOT NULL,
    -- A JSON object, without those that were not measured.
    dimensions      TEXT NOT NULL,
    language        TEXT NOT NULL,
    tests           BIGINT NOT NULL,
    effective_tests BIGINT NOT NULL,
    source_loc      BIGINT NOT NULL,
    verdict         TEXT NOT NULL,
    fingerprint     BIGINT NOT NULL
);

-- A submission's score under a later formula than its scorecard's. Its row in results is then of this formula too.
CREATE TABLE rescorings (
    submission_id TEXT PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
    formula       BIGINT NOT NULL,
    evidence      TEXT NOT NULL,
    score         DOUBLE PRECISION NOT NULL
);

-- The test and coverage reports that came with a submission, as one compressed record for each side.
CREATE TABLE reported_runs (
    submission_id TEXT NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
    side          TEXT NOT NULL CHECK (side IN ('suite', 'baseline')),
    zstd          BYTEA NOT NULL,
    PRIMARY KEY (submission_id, side)
);

-- All the evidence about a suite that the server ran, so that rescoring it runs nothing.
CREATE TABLE server_runs (
    submission_id TEXT PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
    zstd          BYTEA NOT NULL
);

-- What a run printed, in the order of its parts.
CREATE TABLE run_logs (
    submission_id TEXT NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
    part          BIGINT NOT NULL,
    text          TEXT NOT NULL,
    PRIMARY KEY (submission_id, part)
);

CREATE TABLE shares (
    token          TEXT PRIMARY KEY,
    team_id        TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    submission_id  TEXT NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
    include_source BOOLEAN NOT NULL,
    created_at     TIMESTAMP NOT NULL
);
CREATE INDEX shares_by_submission ON shares (submission_id);

-- A project with a row here has every submission reviewed.
CREATE TABLE reviewed_projects (
    project_id TEXT PRIMARY KEY REFERENCES projects (id) ON DELETE CASCADE
);

CREATE TABLE reviews (
    id            TEXT PRIMARY KEY,
    team_id       TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    submission_id TEXT NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
    reviewer_key  TEXT NOT NULL,
    status        TEXT NOT NULL,
    -- The review as JSON. Its status is the column's.
    body          TEXT NOT NULL,
    created_at    TIMESTAMP NOT NULL,
    UNIQUE (submission_id, reviewer_key)
);
CREATE INDEX reviews_by_team ON reviews (team_id, submission_id);

-- Valid replies by the hash of their question, so that none is paid for twice. Like blobs, they stay within a team.
-- They quote code, so they go with the submission that paid for them.
CREATE TABLE model_replies (
    team_id       TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    hash          TEXT NOT NULL,
    submission_id TEXT NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
    reply         TEXT NOT NULL,
    PRIMARY KEY (team_id, hash)
);
CREATE INDEX model_replies_by_submission ON model_replies (submission_id);

-- What a submission has cost, with what is set aside for requests under way.
CREATE TABLE model_tokens (
    submission_id TEXT PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
    tokens        BIGINT NOT NULL
);

CREATE TABLE checklists (
    project_id   TEXT PRIMARY KEY REFERENCES projects (id) ON DELETE CASCADE,
    -- The obligations as a JSON list.
    obligations  TEXT NOT NULL DEFAULT '[]',
    draft_status TEXT NOT NULL DEFAULT '',
    draft_note   TEXT NOT NULL DEFAULT ''
);

-- The tests that a model proposed for a project's obligations, as JSON.
CREATE TABLE matchings (
    submission_id TEXT PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
    status        TEXT NOT NULL,
    body          TEXT NOT NULL
);

CREATE TABLE studies (
    id         TEXT PRIMARY KEY,
    team_id    TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    name       TEXT NOT NULL,
    baseline   TEXT NOT NULL,
    -- JSON lists of names, not references: a study may be laid out before its suites are submitted.
    projects   TEXT NOT NULL,
    generators TEXT NOT NULL,
    -- The suites that were imported from files, as compressed JSON, and how many they are.
    imported   BYTEA NOT NULL,
    imports    BIGINT NOT NULL,
    created_at TIMESTAMP NOT NULL
);
CREATE INDEX studies_by_team ON studies (team_id, created_at, id);

CREATE TABLE study_shares (
    token          TEXT PRIMARY KEY,
    team_id        TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    study_id       TEXT NOT NULL REFERENCES studies (id) ON DELETE CASCADE,
    include_source BOOLEAN NOT NULL,
    created_at     TIMESTAMP NOT NULL
);
CREATE INDEX study_shares_by_study ON study_shares (study_id);

-- What a study needs of a scorecard, kept from its first use, so that a page decodes no scorecard twice.
CREATE TABLE measurements (
    submission_id TEXT PRIMARY KEY REFERENCES submissions (id) ON DELETE CASCADE,
    body          TEXT NOT NULL
);

-- A copy of what rankings need of a project's results, so that a restart reads one row in place of thousands.
-- It can always be made again from the results.
CREATE TABLE histories (
    project_id TEXT PRIMARY KEY REFERENCES projects (id) ON DELETE CASCADE,
    revision   BIGINT NOT NULL,
    format     BIGINT NOT NULL,
    zstd       BYTEA NOT NULL
);

-- A model's work on a submission's tests.
CREATE TABLE improvements (
    id            TEXT PRIMARY KEY,
    team_id       TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
    submission_id TEXT NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
    request       TEXT NOT NULL,
    policy        TEXT NOT NULL,
    model         TEXT NOT NULL,
    only_changed  BOOLEAN NOT NULL,
    status        TEXT NOT NULL,
    error         TEXT NOT NULL DEFAULT '',
    mutants_done  BIGINT NOT NULL DEFAULT 0,
    mutants_total BIGINT NOT NULL DEFAULT 0,
    -- Its share of the submission's model_tokens.
    tokens        BIGINT NOT NULL DEFAULT 0,
    files_kept    BIGINT NOT NULL DEFAULT 0,
    -- The result so far, as compressed JSON. Its edits are whole files, and stand apart so that retention can remove them.
    result        BYTEA,
    edits         BYTEA,
    created_at    TIMESTAMP NOT NULL,
    finished_at   TIMESTAMP
);
CREATE INDEX improvements_by_submission ON improvements (submission_id, created_at);
CREATE INDEX improvements_by_status ON improvements (team_id, status);

CREATE TABLE improvement_logs (
    improvement_id TEXT NOT NULL REFERENCES improvements (id) ON DELETE CASCADE,
    part           BIGINT NOT NULL,
    text           TEXT NOT NULL,
    PRIMARY KEY (improvement_id, part)
);

-- The processes that work on the queue, and those that lately did.
CREATE TABLE workers (
    id      TEXT PRIMARY KEY,
    -- The needs of the jobs that it takes, separated by spaces.
    offers  TEXT NOT NULL,
    -- 'working', 'stopped', or 'suspect' and the name of a task that may be killing its workers.
    state   TEXT NOT NULL,
    seen_at TIMESTAMP NOT NULL
);
