-- The step of a job, which stays open between its session's calls.
ALTER TABLE steps ADD COLUMN job INTEGER NOT NULL DEFAULT 0;
-- A command of the user's own ran while it was open.
ALTER TABLE steps ADD COLUMN disturbed INTEGER NOT NULL DEFAULT 0;

-- What a file tool did to git's index along with a change.
CREATE TABLE staged (change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE, entry BLOB NOT NULL);
