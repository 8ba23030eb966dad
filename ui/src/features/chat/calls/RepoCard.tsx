import { Globe } from "lucide-react";
import { Fragment, type MouseEvent, type ReactNode } from "react";
import { openLink, type RepoSetup } from "../../../api";
import { Badge } from "../../../kit/Badge";
import { Button } from "../../../kit/Button";
import { openInBrowserPanel } from "../../../kit/browser";
import { showError } from "../../../kit/toast";
import styles from "./RepoCard.module.css";

const STEPS = [
  ["install", "Install"],
  ["build", "Build"],
  ["test", "Test"],
  ["run", "Run"],
] as const;

export function RepoCard({ setup }: { setup: RepoSetup }): ReactNode {
  const { projects, missing_variables: missing, url } = setup;
  return (
    <div className={styles.card}>
      {projects.length === 0 && <p className={styles.part}>No Cargo, npm, Python, Go or Make project was found.</p>}
      {projects.map((project) => (
        <div key={project.manifest} className={styles.part}>
          <p className={styles.heading}>
            <span className={styles.kind}>{project.kind}</span> <code>{project.manifest}</code>
            {!project.installed && <Badge tone="accent">{project.program} is not installed</Badge>}
          </p>
          <dl className={styles.facts}>
            {STEPS.filter(([step]) => project[step] !== null).map(([step, name]) => (
              <Fragment key={step}>
                <dt>{name}</dt>
                <dd>
                  <code>{project[step]}</code>
                </dd>
              </Fragment>
            ))}
          </dl>
        </div>
      ))}
      {(missing.length > 0 || url !== null) && (
        <div className={styles.part}>
          <dl className={styles.facts}>
            {missing.length > 0 && (
              <>
                <dt>Not set</dt>
                <dd>
                  <code className={styles.missing}>{missing.join(", ")}</code>
                </dd>
              </>
            )}
            {url !== null && (
              <>
                <dt>Address</dt>
                <dd>
                  <Address url={url} />
                </dd>
              </>
            )}
          </dl>
        </div>
      )}
    </div>
  );
}

function Address({ url }: { url: string }): ReactNode {
  if (!/^https?:\/\//i.test(url)) return url;
  const open = (event: MouseEvent): void => {
    if (event.button > 1) return;
    event.preventDefault();
    openLink(url).catch(showError);
  };
  return (
    <span className={styles.address}>
      <a href={url} rel="noreferrer" onClick={open} onAuxClick={open}>
        {url}
      </a>
      <Button
        variant="ghost"
        icon={Globe}
        aria-label="Show in the Browser panel"
        onClick={() => openInBrowserPanel(url)}
      >
        Show
      </Button>
    </span>
  );
}
