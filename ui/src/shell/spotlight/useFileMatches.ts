import { useEffect, useMemo, useRef, useState } from "react";
import { call, type FileMatch, toWireError, type WireError } from "../../api";
import { coalesce } from "../../kit/coalesce";

const MOST_FILES = 40;

interface Found {
  query: string | null;
  files: FileMatch[];
  error: WireError | null;
}

/** The last answer, and whether it is for an earlier query. Null asks for nothing. */
export function useFileMatches(workspace: string | undefined, query: string | null): Found & { behind: boolean } {
  const [found, setFound] = useState<Found>({ query: null, files: [], error: null });
  const wanted = useRef("");

  const search = useMemo(
    () =>
      coalesce(async () => {
        const asked = wanted.current;
        if (workspace === undefined) return;
        try {
          const files = await call("files.find", { workspace, query: asked, limit: MOST_FILES });
          setFound({ query: asked, files, error: null });
        } catch (thrown) {
          setFound({ query: asked, files: [], error: toWireError(thrown) });
        }
      }),
    [workspace],
  );

  useEffect(() => {
    if (query === null) return;
    wanted.current = query;
    search();
  }, [query, search]);

  if (query === null || workspace === undefined) return { query, files: [], error: null, behind: false };
  return { ...found, behind: found.query !== query };
}
