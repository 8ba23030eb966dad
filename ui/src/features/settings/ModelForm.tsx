import { ChevronDown, CircleAlert, CircleCheck, Info } from "lucide-react";
import { type ReactNode, type SyntheticEvent, useRef, useState } from "react";
import { call, type KeySource, type Settings, toWireError } from "../../api";
import { Button, IconButton } from "../../kit/Button";
import { Switch, TextInput } from "../../kit/fields";
import { countOf } from "../../kit/format";
import { Menu, MenuItem } from "../../kit/Menu";
import { Spinner } from "../../kit/states";
import { Row } from "./rows";
import styles from "./Settings.module.css";
import { saveSettings } from "./store";

const KEY_PLACES: Record<KeySource, string> = {
  none: "Kept in the system keychain if there is one. A local server needs no key.",
  environment: "Taken from BELAY_API_KEY.",
  keychain: "Stored in the system keychain.",
  file: "Stored in a file that only you can read, as there is no system keychain.",
};

type Outcome = { kind: "working" | "good" | "bad"; text: string };
type Draft = { base_url?: string; model?: string; api_key?: string; vision?: boolean };

export function ModelForm({ settings, onSaved }: { settings: Settings; onSaved?(): void }): ReactNode {
  const [draft, setDraft] = useState<Draft>({});
  const [models, setModels] = useState<string[] | null>(null);
  const [outcome, setOutcome] = useState<Outcome | null>(null);
  const attempts = useRef(0);
  const address = draft.base_url ?? settings.base_url ?? "";
  const model = draft.model ?? settings.model ?? "";
  const hasStoredKey = settings.key_source === "keychain" || settings.key_source === "file";
  const change: Draft = {
    base_url: draft.base_url?.trim(),
    model: draft.model?.trim(),
    api_key: draft.api_key?.trim() || undefined,
    vision: draft.vision,
  };

  /** An answer that comes after this is about values that are gone, and is dropped. */
  function abandon(): void {
    attempts.current++;
    setOutcome(null);
  }

  function edit(part: Draft): void {
    abandon();
    setDraft({ ...draft, ...part });
    if (part.base_url !== undefined || part.api_key !== undefined) setModels(null);
  }

  async function attempt<Result>(text: string, work: Promise<Result>, then: (result: Result) => string): Promise<void> {
    const mine = ++attempts.current;
    setOutcome({ kind: "working", text });
    try {
      const result = await work;
      if (mine === attempts.current) setOutcome({ kind: "good", text: then(result) });
    } catch (thrown) {
      const { message, hint } = toWireError(thrown);
      if (mine === attempts.current) setOutcome({ kind: "bad", text: `${message} ${hint}` });
    }
  }

  function test(): void {
    const work = call("settings.models", { base_url: change.base_url, api_key: change.api_key });
    void attempt("Asking the server for its models…", work, ({ models: offered }) => {
      setModels(offered);
      if (model === "" && offered.length === 1) setDraft({ ...draft, model: offered[0] });
      const unknown = model !== "" && offered.length > 0 && !offered.includes(model.trim());
      return `Connected. The server offers ${countOf(offered.length, "model")}${unknown ? `, but not ${model}` : ""}.`;
    });
  }

  function save(event: SyntheticEvent): void {
    event.preventDefault();
    if (address.trim() !== "" && model.trim() === "") {
      setOutcome({ kind: "bad", text: "Name a model, or choose one from the server's list." });
      return;
    }
    void attempt("Saving…", saveSettings(change), () => {
      setDraft({});
      onSaved?.();
      return "Saved.";
    });
  }

  const removeKey = (): unknown =>
    attempt("Removing the key…", saveSettings({ api_key: "" }), () => "The key is removed.");

  return (
    <form onSubmit={save}>
      {settings.overridden_by.length > 0 && (
        <p className={styles.note}>
          <Info size={14} aria-hidden />
          <span>
            Set in the environment, and used instead of what is saved here:{" "}
            <code>{settings.overridden_by.join(", ")}</code>
          </span>
        </p>
      )}
      <Row label="Address" help="Any OpenAI-compatible server. It usually ends in /v1.">
        {(naming) => (
          <div className={styles.field}>
            <TextInput
              {...naming}
              data-autofocus
              placeholder="http://localhost:11434/v1"
              value={address}
              onChange={(event) => edit({ base_url: event.target.value })}
            />
          </div>
        )}
      </Row>
      <Row label="API key" help={KEY_PLACES[settings.key_source]}>
        {(naming) => (
          <div className={styles.field}>
            <TextInput
              {...naming}
              type="password"
              placeholder={settings.key_source === "none" ? "Optional" : "Type to replace it"}
              value={draft.api_key ?? ""}
              onChange={(event) => edit({ api_key: event.target.value })}
            />
            {hasStoredKey && <Button onClick={removeKey}>Remove key</Button>}
          </div>
        )}
      </Row>
      <Row label="Model name" help="It must be able to call tools.">
        {(naming) => (
          <div className={styles.field}>
            <TextInput {...naming} value={model} onChange={(event) => edit({ model: event.target.value })} />
            <Menu
              align="end"
              onOpenChange={(open) => open && !models && test()}
              trigger={
                <IconButton icon={ChevronDown} variant="secondary" label="The server's models" disabled={!address} />
              }
            >
              {models?.map((name) => (
                <MenuItem key={name} checked={name === model} onSelect={() => edit({ model: name })}>
                  {name}
                </MenuItem>
              ))}
              {!models?.length && (
                <MenuItem disabled onSelect={test}>
                  {outcome?.kind === "working" ? "Asking the server…" : "The server listed no models"}
                </MenuItem>
              )}
            </Menu>
          </div>
        )}
      </Row>
      <Row label="The model sees images" help="It is then sent the pictures that it reads, and not only their size.">
        {(naming) => (
          <Switch {...naming} checked={draft.vision ?? settings.vision} onChange={(vision) => edit({ vision })} />
        )}
      </Row>
      <div className={styles.actions}>
        <p className={styles.outcome} role="status" data-kind={outcome?.kind}>
          {outcome?.kind === "working" && <Spinner />}
          {outcome?.kind === "good" && <CircleCheck size={14} aria-hidden />}
          {outcome?.kind === "bad" && <CircleAlert size={14} aria-hidden />}
          {outcome?.text}
        </p>
        <Button onClick={test} disabled={!address}>
          Test connection
        </Button>
        <Button type="submit" variant="primary" disabled={Object.keys(draft).length === 0}>
          Save
        </Button>
      </div>
    </form>
  );
}
