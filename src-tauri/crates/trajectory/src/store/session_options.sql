-- JSON: the mode, the added folders, and whatever else the user has chosen for the session.
ALTER TABLE sessions ADD COLUMN options TEXT NOT NULL DEFAULT '{}';
