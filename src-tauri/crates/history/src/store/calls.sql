-- The call that opened the step, as the record names it.
ALTER TABLE steps ADD COLUMN call TEXT;
-- When it was seen, which for a job is long after its step began. Earlier formats left it out.
ALTER TABLE changes ADD COLUMN seen INTEGER;
