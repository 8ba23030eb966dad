import { Language, LRLanguage, language, ParseContext } from "@codemirror/language";
import { type Extension, Prec, StateEffect, StateField, type Text } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";
import { type Input, Parser, type PartialParse, Tree, type TreeFragment } from "@lezer/common";

/** In a longer text, a key would wait for the parser, and the end of the file for its colours. */
const LONG_TEXT = 300_000;
/** Characters on each side of those in sight. */
const MARGIN = 12_000;
const LINES_TO_SEARCH = 500;
const MOVE_DELAY_MS = 30;
/** A key has the piece of the tree around it parsed again. With Lezer's 1,024 characters that is most of its time. */
const PIECE_LENGTH = 128;

/** Those that can be read from any declaration on. The grammars that go line by line skip ahead by themselves. */
const RESUMABLE = new Set("cpp css go java javascript markdown python rust sql typescript yaml".split(" "));

interface Stretch {
  from: number;
  to: number;
}

/** The likeliest start of a declaration at or before a position: the least indented line, best after a blank one. */
function boundaryBefore(text: Text, position: number): number {
  const last = text.lineAt(position).number;
  let best = { from: position, rank: Number.POSITIVE_INFINITY };
  for (let number = last; number > Math.max(0, last - LINES_TO_SEARCH) && best.rank > 0; number--) {
    const { from, text: line } = text.line(number);
    if (from === 0) return 0;
    if (position - from > 4 * MARGIN) break;
    const depth = /^\s*(?=[^\s)\]}*])/.exec(line)?.[0].length ?? Number.POSITIVE_INFINITY;
    const rank = 2 * depth + (text.line(number - 1).length === 0 ? 0 : 1);
    if (rank < best.rank) best = { from, rank };
  }
  return best.from;
}

function stretchAround(text: Text, { from, to }: Stretch): Stretch {
  const end = Math.min(text.length, to + MARGIN, from + LONG_TEXT);
  return { from: boundaryBefore(text, Math.max(0, from - MARGIN)), to: end };
}

/** Parses one stretch, and gives a tree of the whole text that is empty elsewhere. */
class StretchParser extends Parser {
  constructor(
    private readonly inner: Parser,
    private readonly stretch: () => Stretch | undefined,
  ) {
    super();
  }

  createParse(input: Input, fragments: readonly TreeFragment[]): PartialParse {
    const { from, to } = this.stretch() ?? { from: 0, to: input.length };
    const parse = this.inner.startParse(input, fragments, [{ from, to }]);
    return {
      advance() {
        const tree = parse.advance();
        return tree && new Tree(tree.type, [tree], [from], input.length);
      },
      get parsedPos() {
        return parse.parsedPos;
      },
      stopAt() {},
      stoppedAt: null,
    };
  }
}

const move = StateEffect.define<Stretch>();

/** Makes a grammar read only the part of a long text that is in sight, so that its cost does not grow with the text. */
export function partialParsing(given: Language): Extension {
  if (!RESUMABLE.has(given.name)) return [];
  const whole = given instanceof LRLanguage ? given.configure({ bufferLength: PIECE_LENGTH }) : given;

  // Another language makes CodeMirror drop its tree, which has nothing to offer to another stretch.
  function reading(stretch: Stretch): Stretch & { language: Language } {
    const parser = new StretchParser(whole.parser, () => ParseContext.get()?.state.field(field) ?? undefined);
    return { ...stretch, language: new Language(whole.data, parser, [], whole.name) };
  }

  const field: StateField<ReturnType<typeof reading> | null> = StateField.define({
    create: ({ doc, selection }) =>
      doc.length > LONG_TEXT
        ? reading(stretchAround(doc, { from: selection.main.head, to: selection.main.head }))
        : null,
    update(value, { effects, changes, docChanged, newDoc }) {
      const moved = effects.find((effect) => effect.is(move));
      if (moved) return reading(moved.value);
      if (!value || !docChanged) return value;
      const [from, to] = [changes.mapPos(value.from, -1), changes.mapPos(value.to, 1)];
      return to - from > 2 * LONG_TEXT ? reading(stretchAround(newDoc, { from, to: from })) : { ...value, from, to };
    },
  });

  function isCovered({ state, viewport }: EditorView): boolean {
    const stretch = state.field(field);
    if (!stretch) return state.doc.length <= LONG_TEXT;
    return stretch.from <= viewport.from && stretch.to >= Math.min(viewport.to, viewport.from + LONG_TEXT);
  }

  const follower = ViewPlugin.define((view) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function update(): void {
      if (isCovered(view)) return;
      timer ??= setTimeout(() => {
        timer = undefined;
        view.dispatch({ effects: move.of(stretchAround(view.state.doc, view.viewport)) });
      }, MOVE_DELAY_MS);
    }
    update();
    return { update, destroy: () => clearTimeout(timer) };
  });

  return [field, follower, Prec.high(language.from(field, (value) => value?.language ?? whole))];
}
