import { History, ShieldQuestionMark } from "lucide-react";
import type { ReactNode } from "react";
import type { Coverage } from "../api";
import { FileStatus } from "../features/editor";
import { countOf } from "../kit/format";
import { Spinner } from "../kit/states";
import { Tooltip } from "../kit/Tooltip";
import styles from "./Workbench.module.css";

function describe(coverage: Coverage): { text: string; detail: string } {
  switch (coverage.state) {
    case "capturing": {
      const { done, total } = coverage;
      const progress = total > 0 ? `: ${done.toLocaleString("en-US")} of ${countOf(total, "file")}` : "…";
      return { text: `Copying for Undo${progress}`, detail: "A command that can write waits for this first copy." };
    }
    case "covered":
      return {
        text: `${countOf(coverage.files, "file")} covered by Undo`,
        detail: "Undo takes back what the agent's tools and commands do to these files.",
      };
    case "file_tools_only":
      return { text: "Undo covers file tools only", detail: "What a command changes here cannot be taken back." };
    case "too_large":
      return { text: "Huge folder: choose what Undo covers", detail: coverage.message };
    case "failed":
      return { text: "The copy for Undo failed", detail: `${coverage.error.message} ${coverage.error.hint}` };
  }
}

interface StatusBarProps {
  coverage: Coverage;
  activePath: string | null;
  onOpenCoverage(): void;
}

export function StatusBar({ coverage, activePath, onOpenCoverage }: StatusBarProps): ReactNode {
  const { text, detail } = describe(coverage);
  return (
    <footer className={styles.status}>
      <span className={styles.statusItem} title="A command runs with your own rights, so each one needs your approval.">
        <ShieldQuestionMark size={12} aria-hidden />
        No sandbox: commands ask first
      </span>
      <Tooltip label={detail} side="top">
        <button type="button" className={styles.statusItem} data-coverage={coverage.state} onClick={onOpenCoverage}>
          {coverage.state === "capturing" ? <Spinner size={12} /> : <History size={12} aria-hidden />}
          {text}
        </button>
      </Tooltip>
      <div className={styles.fileStatus}>{activePath && <FileStatus path={activePath} />}</div>
    </footer>
  );
}
