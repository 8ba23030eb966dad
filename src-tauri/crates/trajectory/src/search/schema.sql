-- A row for each event, by its sequence number. It holds no text and no positions, only which events have each
-- run of three characters. Text is put in lower case before it gets here.
CREATE VIRTUAL TABLE passages USING fts5(
  text, workspace, session, content = '', contentless_delete = 1, detail = none, tokenize = 'trigram case_sensitive 1'
);
CREATE VIRTUAL TABLE postings USING fts5vocab(passages, instance);

-- The identity of the record, and its last event that is in the index.
CREATE TABLE progress (record INTEGER NOT NULL, sequence INTEGER NOT NULL);
INSERT INTO progress VALUES (0, 0);
