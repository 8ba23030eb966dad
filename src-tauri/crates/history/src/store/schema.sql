-- Paths are raw bytes. States, nodes, listings, reviews and plans are postcard.

CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;

-- Raw contents by BLAKE3 hash, compressed with zstd.
CREATE TABLE objects (id BLOB NOT NULL UNIQUE, size INTEGER NOT NULL, bytes BLOB NOT NULL);

-- The workspace as last scanned: a row for each covered folder.
CREATE TABLE listings (folder BLOB NOT NULL UNIQUE, entries BLOB NOT NULL);

-- Paths watched one by one. For its path, a pin overrules the listings.
CREATE TABLE pins (path BLOB PRIMARY KEY, node BLOB NOT NULL) WITHOUT ROWID;

CREATE TABLE steps (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL CHECK (kind IN ('tool', 'command', 'user', 'undo', 'redo')),
  session TEXT NOT NULL,
  round INTEGER NOT NULL,
  label TEXT NOT NULL,
  time INTEGER NOT NULL,
  -- Set while a command's step is open: when its timeout runs out, in milliseconds.
  deadline INTEGER,
  interrupted INTEGER NOT NULL DEFAULT 0,
  -- For a rewind by the agent, until it is redone: the first step that it took back.
  rewound_to INTEGER
);
CREATE INDEX steps_by_round ON steps (session, round);
CREATE INDEX open_steps ON steps (id) WHERE deadline IS NOT NULL;

CREATE TABLE changes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
  path BLOB NOT NULL,
  author TEXT NOT NULL CHECK (author IN ('tool', 'command', 'background', 'user')),
  before BLOB NOT NULL,
  after BLOB NOT NULL,
  -- Once reviewed: the first of the changes that were reviewed as one, which holds the review.
  segment INTEGER,
  review BLOB,
  -- A redo that met a conflict has made a new change in its place.
  superseded INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX changes_by_step ON changes (step);

CREATE TABLE uncovered (
  step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
  path TEXT NOT NULL,
  reason TEXT NOT NULL,
  removed INTEGER NOT NULL,
  PRIMARY KEY (step, path)
) WITHOUT ROWID;

CREATE TABLE rounds (
  session TEXT NOT NULL,
  round INTEGER NOT NULL,
  first_commit TEXT,
  last_branch TEXT,
  PRIMARY KEY (session, round)
) WITHOUT ROWID;

-- What Redo can bring back: a row for each path of an undo.
CREATE TABLE undone (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  step INTEGER NOT NULL REFERENCES steps,
  entry BLOB NOT NULL
);
CREATE INDEX undone_by_step ON undone (step);

-- The write in progress, if any.
CREATE TABLE journal (id INTEGER PRIMARY KEY CHECK (id = 1), plan BLOB NOT NULL);
