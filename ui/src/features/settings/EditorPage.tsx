import type { ReactNode } from "react";
import { type AutoSave, isDesktop, type SaveEditorSettings, type Settings } from "../../api";
import { useWayTo } from "../../kit/bindings";
import { formatKeys } from "../../kit/keys";
import { Segmented } from "../../kit/Segmented";
import { showError } from "../../kit/toast";
import { FONT_SIZES, ZOOMS } from "./EditorSettingsHost";
import { NumberRow, Row, Section, SwitchRow, TextRow } from "./rows";
import { saveSettings } from "./store";

const AUTO_SAVES: { value: AutoSave; label: string }[] = [
  { value: "off", label: "Off" },
  { value: "after_delay", label: "After a pause" },
  { value: "on_focus_change", label: "On leaving" },
];

const BROWSER_ZOOM_KEYS = `${formatKeys("Mod+=")} and ${formatKeys("Mod+-")}`;

function save(editor: SaveEditorSettings): Promise<void> {
  return saveSettings({ editor });
}

export function EditorPage({ settings }: { settings: Settings }): ReactNode {
  const zoomKeys = `${useWayTo("zoom.in")} and ${useWayTo("zoom.out")}`;
  const { editor } = settings;
  return (
    <>
      <Section title="Appearance">
        <TextRow
          label="Font"
          help="The name of an installed font, or several with commas between them."
          placeholder="JetBrains Mono"
          value={editor.font_family}
          onSave={(font_family) => save({ font_family })}
        />
        <NumberRow
          label="Font size"
          help="In pixels."
          {...FONT_SIZES}
          value={editor.font_size}
          onSave={(font_size) => save({ font_size })}
        />
        {isDesktop ? (
          <NumberRow
            label="Zoom"
            help={`Of the whole window, in percent. ${zoomKeys} change it too.`}
            {...ZOOMS}
            value={editor.zoom}
            onSave={(zoom) => save({ zoom })}
          />
        ) : (
          <Row label="Zoom" help={`Here it is the browser's own: press ${BROWSER_ZOOM_KEYS}.`} selfNamed>
            {() => null}
          </Row>
        )}
        <SwitchRow
          label="Word wrap"
          help="A long line goes on below, so that nothing scrolls sideways."
          value={editor.word_wrap}
          onSave={(word_wrap) => save({ word_wrap })}
        />
        <SwitchRow
          label="Minimap"
          help="A small picture of the text, with its changes and problems. A narrow pane has none."
          value={editor.minimap}
          onSave={(minimap) => save({ minimap })}
        />
        <SwitchRow
          label="Inline blame"
          help="The cursor's line ends with who last changed it."
          value={editor.inline_blame}
          onSave={(inline_blame) => save({ inline_blame })}
        />
      </Section>
      <Section title="Typing and saving">
        <SwitchRow
          label="Vim keys"
          help="With :w to save and :q to close the tab."
          value={editor.vim}
          onSave={(vim) => save({ vim })}
        />
        <Row label="Auto-save" help="It never overwrites a file that changed on disk." selfNamed>
          {() => (
            <Segmented
              label="Auto-save"
              value={editor.auto_save}
              options={AUTO_SAVES}
              onChange={(auto_save) => save({ auto_save }).catch(showError)}
            />
          )}
        </Row>
        <SwitchRow
          label="Format on save"
          help="By the file's language server, if that can format."
          value={editor.format_on_save}
          onSave={(format_on_save) => save({ format_on_save })}
        />
      </Section>
    </>
  );
}
