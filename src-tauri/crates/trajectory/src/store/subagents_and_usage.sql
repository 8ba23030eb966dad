-- The session whose `agent` call began this one.
ALTER TABLE sessions ADD COLUMN parent TEXT REFERENCES sessions ON DELETE CASCADE;
CREATE INDEX sessions_by_parent ON sessions (parent) WHERE parent IS NOT NULL;
-- The sequence number of the question that its round waits on.
ALTER TABLE sessions ADD COLUMN question INTEGER;
-- JSON: how its latest round ended.
ALTER TABLE sessions ADD COLUMN stop TEXT NOT NULL DEFAULT 'null';
-- JSON: the sum over its requests and its subagents'.
ALTER TABLE sessions ADD COLUMN usage TEXT NOT NULL DEFAULT '{}';
UPDATE sessions SET usage = (
  SELECT json_object(
    'input_tokens', coalesce(sum(body ->> '$.usage.input_tokens'), 0),
    'output_tokens', coalesce(sum(body ->> '$.usage.output_tokens'), 0)
  ) FROM events WHERE session = sessions.id AND json_valid(body)
);
-- It came with a fork. It is not news, so it is not published.
ALTER TABLE events ADD COLUMN copied INTEGER NOT NULL DEFAULT 0;
