-- Large texts, compressed with zstd and stored once. The event's body keeps their two ends.
CREATE TABLE texts (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, bytes BLOB NOT NULL);
CREATE TABLE event_texts (
  sequence INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
  slot INTEGER NOT NULL,
  text INTEGER NOT NULL,
  PRIMARY KEY (sequence, slot)
) WITHOUT ROWID;
CREATE INDEX event_texts_by_text ON event_texts (text);
CREATE TRIGGER unused_texts_go AFTER DELETE ON event_texts
WHEN NOT EXISTS (SELECT 1 FROM event_texts WHERE text = old.text)
BEGIN DELETE FROM texts WHERE id = old.text; END;
ALTER TABLE events ADD COLUMN abridged INTEGER NOT NULL DEFAULT 0;

ALTER TABLE sessions ADD COLUMN archived INTEGER NOT NULL DEFAULT 0;
-- The user chose its title.
ALTER TABLE sessions ADD COLUMN named INTEGER NOT NULL DEFAULT 0;

-- Where a workspace's relinked sessions were when they were indexed.
CREATE TABLE former_workspaces (workspace TEXT NOT NULL, former TEXT NOT NULL, PRIMARY KEY (workspace, former)) WITHOUT ROWID;

-- By this the search index knows that it was made from another record.
CREATE TABLE identity (id INTEGER NOT NULL);
INSERT INTO identity VALUES (random());
