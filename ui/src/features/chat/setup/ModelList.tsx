import { Command as Palette } from "cmdk";
import { Check, CircleAlert, Search, Settings } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import type { ModelInfo, Provider } from "../../../api";
import { Button } from "../../../kit/Button";
import { isComposing } from "../../../kit/composition";
import { EFFORT_OPTIONS } from "../../../kit/efforts";
import { Select } from "../../../kit/fields";
import { numberFormat } from "../../../kit/format";
import { Sentence } from "../../../kit/Sentence";
import { ErrorState, Loading, Spinner } from "../../../kit/states";
import { useHeldKeys } from "../../../kit/useHeldKeys";
import styles from "./ModelPicker.module.css";
import type { ModelInUse } from "./models";
import { useServerModels } from "./useServerModels";
import type { SessionSetup } from "./useSetup";

/** Some servers list hundreds. The search reaches the rest. */
const MOST_SHOWN = 50;

const tokens = numberFormat({ notation: "compact", maximumSignificantDigits: 3 });
const dollars = numberFormat({ style: "currency", currency: "USD", maximumFractionDigits: 3 });

export interface ModelListProps {
  setup: SessionSetup;
  inUse: ModelInUse;
  running: boolean;
  onChosen(): void;
  onOpenSettings(): void;
}

interface Row {
  id: string;
  icon?: ReactNode;
  label: ReactNode;
  detail?: string;
  run(): void;
}

function factsOf({ calls_tools, context_window, price }: Partial<ModelInfo>): string {
  if (calls_tools === false) return "no tools";
  const cost = price && `${dollars(price.input)} / ${dollars(price.output)}`;
  return [context_window && tokens(context_window), cost].filter(Boolean).join(" · ");
}

export function ModelList({ setup, inUse, running, onChosen, onOpenSettings }: ModelListProps): ReactNode {
  const [typed, setTyped] = useState("");
  const [picked, setPicked] = useState<string | null>(null);
  const effortId = useId();
  const { value, error, reload } = setup.providers;
  const providers = value?.providers ?? [];
  const listings = useServerModels(providers);
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);

  function modelRow(provider: Provider, info: Partial<ModelInfo> & { id: string }): Row {
    const chosen = provider.name === inUse.provider?.name && info.id === inUse.model;
    function run(): void {
      if (!chosen) setup.choose({ provider: provider.name, model: info.id });
      onChosen();
    }
    const icon = chosen && <Check size={14} role="img" aria-label="In use:" />;
    return { id: `${provider.name}/${info.id}`, icon, label: info.id, detail: factsOf(info), run };
  }

  const matches = providers.map((provider) => {
    const { models = [] } = listings.of(provider);
    // What is set up comes first, and is there whether or not the server lists it.
    const own = [provider.name === inUse.provider?.name ? inUse.model : null, provider.model].filter(
      (id) => id !== null,
    );
    const byId = new Map(models.map((info) => [info.id, info]));
    const ids = [...new Set([...own, ...byId.keys()])];
    const fitting = ids.filter((id) => words.every((word) => `${provider.label} ${id}`.toLowerCase().includes(word)));
    return { provider, infos: fitting.map((id) => byId.get(id) ?? { id }) };
  });
  const unlisted = words.length === 1 && matches.every(({ infos }) => infos.length === 0);

  const groups = matches.map(({ provider, infos }) => {
    const listing = listings.of(provider);
    const rows = infos.slice(0, MOST_SHOWN).map((info) => modelRow(provider, info));
    if (unlisted && provider.gguf === null)
      rows.push({ ...modelRow(provider, { id: typed.trim() }), detail: "not listed" });
    if (listing.error) {
      rows.push({
        id: `${provider.name} retry`,
        icon: <CircleAlert size={14} color="var(--removed)" aria-hidden />,
        label: (
          <span className={styles.failure}>
            <Sentence>{listing.error.message}</Sentence>
          </span>
        ),
        detail: "Try again",
        run: () => listings.retry(provider.name),
      });
    }
    return { provider, rows, more: infos.length - MOST_SHOWN, loading: !listing.models && !listing.error };
  });
  const rows = groups.flatMap((group) => group.rows);
  const usual = words.length === 0 ? `${inUse.provider?.name}/${inUse.model}` : null;
  const current = rows.find(({ id }) => id === (picked ?? usual)) ?? rows[0];
  const awaited = !current && (value ? groups.some(({ loading }) => loading) : !error);
  const held = useHeldKeys(
    () => awaited,
    () => current?.run(),
  );

  return (
    <div className={styles.picker}>
      <Palette
        label="Search models"
        shouldFilter={false}
        vimBindings={false}
        loop
        value={current?.id ?? ""}
        onValueChange={setPicked}
      >
        <div className={styles.search}>
          <Search size={14} aria-hidden />
          <Palette.Input
            value={typed}
            placeholder="Search models"
            onKeyDown={(event) => event.key === "Enter" && !isComposing(event) && held.hold(event.key)}
            onBlur={held.drop}
            onValueChange={(text) => {
              held.drop();
              setTyped(text);
              setPicked(null);
            }}
          />
        </div>
        <Palette.List className={styles.list} label="Models" hidden={!current}>
          {groups
            .filter((group) => group.rows.length > 0)
            .map(({ provider, rows, more }) => (
              <Palette.Group
                key={provider.name}
                value={provider.name}
                heading={more > 0 ? `${provider.label} · search for ${more} more` : provider.label}
              >
                {rows.map(({ id, icon, label, detail, run }) => (
                  <Palette.Item key={id} value={id} className={styles.row} onSelect={run}>
                    <span className={styles.mark}>{icon}</span>
                    <span className={styles.name}>{label}</span> <span className={styles.detail}>{detail}</span>
                  </Palette.Item>
                ))}
              </Palette.Group>
            ))}
        </Palette.List>
      </Palette>
      {!value && (error ? <ErrorState error={error} onRetry={reload} /> : <Loading />)}
      <div role="status">
        {groups.map(
          ({ provider, loading }) =>
            loading && (
              <p key={provider.name} className={styles.note}>
                <Spinner size={12} /> Asking {provider.label} for its models…
              </p>
            ),
        )}
        {value && !current && !awaited && <p className={styles.note}>No model matches.</p>}
        {running && <p className={styles.note}>A change applies from the next round.</p>}
      </div>
      <div className={styles.foot}>
        <label htmlFor={effortId}>Effort</label>
        <Select
          id={effortId}
          className={styles.effort}
          value={setup.effort}
          options={EFFORT_OPTIONS}
          onChange={(effort) => setup.choose({ effort })}
        />
        <Button variant="ghost" icon={Settings} onClick={onOpenSettings}>
          Providers…
        </Button>
      </div>
    </div>
  );
}
