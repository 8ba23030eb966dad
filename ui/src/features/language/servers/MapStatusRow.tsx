import { type ReactNode, useEffect, useState } from "react";
import { call, type MapCommand, type MapStatus, toWireError, type WireError } from "../../../api";
import { Button } from "../../../kit/Button";
import { countOf, formatBytes, grouped } from "../../../kit/format";
import { useNotices } from "../../../kit/notices";
import { ErrorState, Loading, Spinner } from "../../../kit/states";
import styles from "./Servers.module.css";

export function describeMap({ files, symbols, references, bytes, progress }: MapStatus): string {
  if (progress) return `Indexing: ${grouped(progress[0])} of ${countOf(progress[1], "file")}`;
  if (files === 0) return "Nothing is indexed";
  return `${countOf(files, "file")}, ${countOf(symbols, "symbol")}, ${countOf(references, "reference")}, ${formatBytes(bytes)}`;
}

export function MapStatusRow({ workspace }: { workspace: string }): ReactNode {
  const [status, setStatus] = useState<MapStatus | null>(null);
  const [error, setError] = useState<WireError | null>(null);

  async function manage(action: MapCommand): Promise<void> {
    setError(null);
    try {
      setStatus(await call("map.manage", { workspace, action }));
    } catch (thrown) {
      const failure = toWireError(thrown);
      if (failure.code === "cancelled") await manage("status");
      else setError(failure);
    }
  }

  useEffect(() => void manage("status"), [workspace]);
  useNotices((notice) => {
    if (notice.type === "lagged") void manage("status");
    if (notice.type === "map_changed" && notice.workspace === workspace) setStatus(notice.status);
  });

  if (error) return <ErrorState error={error} onRetry={() => manage("status")} />;
  if (!status) return <Loading />;
  const indexing = status.progress !== null;
  return (
    <div className={styles.entry}>
      {indexing && <Spinner />}
      <div className={styles.words}>
        <p>{describeMap(status)}</p>
        <p className={styles.help}>
          It finds callers and impact, and stands in for a missing server. It is built on first use, and keeps itself up
          to date.
          {status.files_with_errors > 0 &&
            ` Syntax errors were passed over in ${countOf(status.files_with_errors, "file")}.`}
        </p>
      </div>
      <div className={styles.buttons}>
        <Button onClick={() => manage(indexing ? "cancel" : "index")}>{indexing ? "Cancel" : "Index"}</Button>
        {!indexing && status.files > 0 && <Button onClick={() => manage("clear")}>Clear</Button>}
      </div>
    </div>
  );
}
