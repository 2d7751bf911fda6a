/** What the editors for source and for IR have in common. Their colours are in the style sheet. */
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";

/** The same classes as in widgets/syntax.ts. */
const HIGHLIGHTER = tagHighlighter([
  { tag: [tags.keyword, tags.processingInstruction, tags.bool, tags.null], class: "keyword" },
  { tag: [tags.typeName, tags.className], class: "type" },
  { tag: tags.number, class: "number" },
  { tag: [tags.string, tags.character, tags.regexp], class: "string" },
  { tag: tags.comment, class: "comment" },
  {
    tag: [
      tags.function(tags.variableName),
      tags.function(tags.definition(tags.variableName)),
      tags.labelName,
    ],
    class: "symbol",
  },
]);

export function editorBasics(label: string): Extension {
  return [
    lineNumbers(),
    history(),
    highlightSpecialChars(),
    indentOnInput(),
    bracketMatching(),
    syntaxHighlighting(HIGHLIGHTER),
    keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
    EditorView.contentAttributes.of({
      "aria-label": label,
      "aria-description": "Escape and then Tab leaves the editor",
    }),
  ];
}
