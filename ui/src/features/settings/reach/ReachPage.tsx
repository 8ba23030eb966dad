import { ExternalLink } from "lucide-react";
import { type ReactNode, type SyntheticEvent, useState } from "react";
import { type BrowserProvider, call, type KeySource, openLink, type SaveReach } from "../../../api";
import { Button } from "../../../kit/Button";
import { TextInput } from "../../../kit/fields";
import { useNotices } from "../../../kit/notices";
import { Segmented } from "../../../kit/Segmented";
import { ErrorState, Loading } from "../../../kit/states";
import { showError } from "../../../kit/toast";
import { useAnswer } from "../../../kit/useAnswer";
import { describeFailure, Row, Section, SwitchRow, TextRow } from "../rows";
import styles from "../Settings.module.css";
import { Sidecars } from "./Sidecars";

const KEY_PAGE = "https://brave.com/search/api/";

const PROVIDERS = [
  { value: "agent_browser", label: "agent-browser" },
  { value: "playwright", label: "Playwright" },
] as const;

const SIDECARS: Record<BrowserProvider, string> = { agent_browser: "agent-browser", playwright: "playwright-cli" };

const KEY_PLACES: Record<KeySource, string> = {
  none: "Without one the agent fetches pages, but cannot search. BRAVE_API_KEY works too.",
  environment: "Taken from BRAVE_API_KEY.",
  keychain: "Stored in the system keychain.",
  file: "Stored in a file that only you can read, as there is no system keychain.",
};

export function ReachPage(): ReactNode {
  const { value: reach, error, reload } = useAnswer("reach.settings", {});
  useNotices(({ type }) => (type === "settings_changed" || type === "lagged") && reload());
  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (!reach) return <Loading />;

  const save = (change: SaveReach): Promise<void> => call("reach.save_settings", change).then(reload);
  return (
    <>
      <Section title="Web search">
        <SearchKey source={reach.search_key} onSave={(search_key) => save({ search_key })} />
      </Section>
      <Section title="The agent's browser">
        <Row label="Driven by" help="It is a browser of its own, and never the Browser panel." selfNamed>
          {() => (
            <Segmented
              label="Driven by"
              value={reach.browser_provider}
              options={PROVIDERS}
              onChange={(browser_provider) => save({ browser_provider }).catch(showError)}
            />
          )}
        </Row>
        <SwitchRow
          label="Hide its window"
          help="With no display, it has none anyway."
          value={reach.browser_headless}
          onSave={(browser_headless) => save({ browser_headless })}
        />
        <TextRow
          label="Browser program"
          help="The path of Chrome or Chromium, if it is not in a usual place."
          placeholder="Found by itself"
          value={reach.browser_executable ?? ""}
          onSave={(browser_executable) => save({ browser_executable })}
        />
      </Section>
      <Section title="Sidecars">
        <Sidecars wanted={SIDECARS[reach.browser_provider]} />
      </Section>
    </>
  );
}

function SearchKey({ source, onSave }: { source: KeySource; onSave(key: string): Promise<void> }): ReactNode {
  const [key, setKey] = useState("");
  const [refusal, setRefusal] = useState<string | null>(null);

  function save(text: string): void {
    setRefusal(null);
    onSave(text).then(
      () => setKey(""),
      (thrown) => setRefusal(describeFailure(thrown)),
    );
  }

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    if (key.trim()) save(key.trim());
  }

  return (
    <Row label="Brave Search key" help={refusal ? <span className={styles.bad}>{refusal}</span> : KEY_PLACES[source]}>
      {(naming) =>
        source === "environment" ? (
          <TextInput {...naming} className={styles.short} disabled placeholder="Set by the variable" />
        ) : (
          <form className={styles.field} onSubmit={submit}>
            <TextInput
              {...naming}
              type="password"
              placeholder={source === "none" ? "Paste your key" : "Type to replace it"}
              value={key}
              onChange={(event) => setKey(event.target.value)}
            />
            {key.trim() ? (
              <Button key="save" type="submit" variant="primary">
                Save
              </Button>
            ) : source === "none" ? (
              <Button
                icon={ExternalLink}
                title={KEY_PAGE}
                onClick={({ detail }) => detail < 2 && openLink(KEY_PAGE).catch(showError)}
              >
                Get a key
              </Button>
            ) : (
              <Button onClick={({ detail }) => detail < 2 && save("")}>Remove key</Button>
            )}
          </form>
        )
      }
    </Row>
  );
}
