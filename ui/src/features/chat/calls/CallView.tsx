import { type ReactNode, useMemo } from "react";
import { useActions } from "../actions";
import type { Call } from "../transcript/transcript";
import { Approval } from "./Approval";
import { CallBody } from "./CallBody";
import { CallOutcome } from "./CallOutcome";
import styles from "./CallView.module.css";
import { describeCall, hasFailed } from "./describe";
import { JobLine } from "./JobLine";
import { RepoCard } from "./RepoCard";

export interface CallViewProps {
  entry: Call;
  toggled: boolean | undefined;
  onToggle(key: string, open: boolean): void;
  selected: boolean;
}

export function CallView({ entry, toggled, onToggle, selected }: CallViewProps): ReactNode {
  const { workspace, folders, openFile } = useActions();
  const description = useMemo(() => describeCall(entry, workspace, folders), [entry, workspace, folders]);
  const { icon: Icon, verb, subject, tail, file } = description;
  const { image, job, repo_setup: repoSetup } = entry.end?.detail ?? {};
  const open = toggled ?? (hasFailed(entry) || entry.liveOutput !== "" || image !== undefined);
  const label = `${verb} ${subject}`.trim();

  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for form controls
    <div role="group" aria-label={label}>
      <div className={styles.line}>
        <button
          type="button"
          className={styles.toggle}
          aria-label={label}
          aria-expanded={open}
          onClick={() => onToggle(entry.key, !open)}
        >
          <Icon size={14} aria-hidden />
          {verb}
        </button>
        {file ? (
          <button
            type="button"
            className={styles.path}
            aria-label={`Open ${file.path}`}
            title={`Open ${file.path}`}
            onClick={() => openFile(file.path, file.line)}
          >
            <bdi>{subject}</bdi>
          </button>
        ) : (
          subject && <code className={styles.subject}>{subject.slice(0, 300)}</code>
        )}
        {tail && <span className={styles.tail}>{tail}</span>}
        <span className={styles.outcome}>
          <CallOutcome entry={entry} />
        </span>
      </div>
      {entry.note && <p className={styles.note}>You said: {entry.note}</p>}
      {open && <CallBody entry={entry} description={description} asked={toggled === true} selected={selected} />}
      {repoSetup && <RepoCard setup={repoSetup} />}
      {job !== undefined && <JobLine pid={job} />}
      {entry.approval && <Approval call={entry.call.id} request={entry.approval} />}
    </div>
  );
}
