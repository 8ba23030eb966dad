import type { ReactNode } from "react";
import type { Hunk } from "../../../api";
import { Badge } from "../../../kit/Badge";
import { Button } from "../../../kit/Button";
import type { BoundId } from "../../../kit/defaultKeys";

interface Props {
  hunk: Hunk;
  /** The keys act on this hunk, so its buttons name them. */
  current: boolean;
  onComment(): void;
  onUndo(): void;
  onKeep(): void;
  onUnkeep(): void;
}

export function HunkActions({ hunk, current, onComment, onUndo, onKeep, onUnkeep }: Props): ReactNode {
  const hint = (id: BoundId): BoundId | undefined => (current ? id : undefined);
  const pending = hunk.state === "pending" || hunk.state === "mixed";
  const subject = hunk.id === null ? "file" : "hunk";
  return (
    <>
      <Button keysOf={hint("review.comment")} onClick={onComment}>
        Comment
      </Button>
      {pending && (
        <>
          <Button keysOf={hint("review.undoHunk")} onClick={onUndo}>
            Undo {subject}
          </Button>
          <Button keysOf={hint("review.keepHunk")} onClick={onKeep}>
            Keep {subject}
          </Button>
        </>
      )}
      {hunk.state === "kept" && hunk.id !== null && <Button onClick={onUnkeep}>Back to pending</Button>}
      {hunk.state !== "pending" && (
        <Badge tone={hunk.state === "kept" ? "added" : "neutral"}>
          {hunk.state === "mixed" ? "partly reviewed" : hunk.state}
        </Badge>
      )}
    </>
  );
}
