CREATE TABLE recent_workspaces (path TEXT PRIMARY KEY, opened INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE sessions (
  id TEXT PRIMARY KEY,
  workspace TEXT NOT NULL,
  title TEXT NOT NULL,
  agent TEXT NOT NULL,
  rounds INTEGER NOT NULL DEFAULT 0,
  updated INTEGER NOT NULL,
  -- Its latest round has a start and no end.
  running INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE INDEX sessions_by_workspace ON sessions (workspace, updated);

CREATE TABLE events (
  sequence INTEGER PRIMARY KEY AUTOINCREMENT,
  session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
  round INTEGER NOT NULL,
  time INTEGER NOT NULL,
  -- A streamed piece, which goes when the whole is stored.
  piece INTEGER NOT NULL,
  -- JSON, as on the wire.
  body TEXT NOT NULL
);
CREATE INDEX events_by_session ON events (session);
CREATE INDEX pieces_by_session ON events (session) WHERE piece;
