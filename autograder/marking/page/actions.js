// The keys and buttons, and the start of the page.

const thenDraw = (action) => () => {
  action();
  draw();
};

const actions = {
  toggle(place) {
    const line = state.question?.lines[place];
    if (line && state.shown) change(toggled(state.shown.mark, line, state.question));
  },
  full: () => change({ ticks: [EVERY_LINE], points: null }) && onward(),
  none: () => change({ ticks: [], points: null }) && onward(),
  clear: () => change(NO_SCORE),
  onward,
  next: () => ahead().length && visit(ahead()[0]),
  previous: () => ahead().length && visit(ahead().at(-1)),
  back: () => history.state?.hasEarlier && history.back(),
  undo,
  score: () => $("score").select(),
  comment: () => $("comment").focus(),
  together: thenDraw(() => (state.together = !state.together)),
  typed: thenDraw(() => (state.asTyped = !state.asTyped)),
  notebook: openNotebook,
  list: openList,
  rubric: openRubric,
  addLine,
  saveRubric,
  download,
  help: () => $("help-dialog").showModal(),
  close: () => document.querySelector("dialog[open]").close(),
};

const KEYS = {
  f: "full",
  0: "none",
  x: "clear",
  enter: "onward",
  arrowright: "next",
  arrowleft: "previous",
  b: "back",
  u: "undo",
  s: "score",
  c: "comment",
  i: "together",
  t: "typed",
  w: "notebook",
  l: "list",
  e: "rubric",
  "?": "help",
};

addEventListener("keydown", (event) => {
  // For a moment, the focus stays inside a dialog that has been closed.
  const target = event.target.closest("dialog") ? document.body : event.target;
  const key = event.key.toLowerCase();
  if (document.querySelector("dialog[open]") || event.altKey || event.isComposing) return;
  if (target.matches("textarea, select, input:not([type=checkbox])")) {
    if (key === "escape") drafts.delete("score");
    // With no earlier comment to go to, the next letters would be taken for commands.
    const isDeadEnd = key === "tab" && !event.shiftKey && !$("comments").children.length;
    if (isDeadEnd && target === $("comment") && target.value) event.preventDefault();
    if (key === "escape" || (key === "enter" && target.matches("input"))) target.blur();
    return;
  }
  if (key === "enter" && target.matches("button, a")) return;
  const withControl = event.ctrlKey || event.metaKey;
  const byDigit = /^[1-9]$/.test(key) && (() => actions.toggle(key - 1));
  const action = withControl ? key === "z" && undo : byDigit || actions[KEYS[key]];
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not mark answers that nobody has read.
  if (!event.repeat || key.startsWith("arrow")) action();
});

addEventListener("click", (event) => {
  const control = event.target.closest("button, [type=checkbox]");
  // After a click with the mouse, Enter should move on, and not press that button again.
  if (event.detail) control?.blur();
  // The second half of a double click would mark the next answer.
  const isSlip = event.detail > 1 && ["full", "none"].includes(control?.dataset.action);
  if (control?.dataset.action && !isSlip) actions[control.dataset.action]();
});

for (const id of ["score", "comment"]) {
  $(id).onblur = thenDraw(saveDrafts);
  $(id).oninput = () => {
    drafts.add(id);
    state.shown.isSearching = id === "comment";
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => canMark() && saveComment(), MILLISECONDS_OF_NO_TYPING);
    draw();
  };
}
for (const id of ["lesson", "item"]) {
  $(id).onchange = () => {
    $(id).blur();
    go({ lesson: $("lesson").value, item: id === "item" ? $("item").value : "" });
  };
}
$("names").onchange = () => {
  Object.assign(state, { names: $("names").checked, cursor: "" });
  go(pick(viewOf(state.shown?.entry)), "replaceState");
};
$("answer").onclick = openPicture;
$("together").onchange = actions.together;
$("search").oninput = drawList;
$("search").onkeydown = ({ key }) => {
  if (key === "Escape") actions.close();
  if (key === "Enter") $("list").querySelector("button")?.click();
};
$("names-option").hidden = Boolean(packet);

const markerKey = `linlab-marker/${packet?.id ?? ""}`;
$("marker").value = storage.get(markerKey) ?? settings.marker;
$("marker").onchange = () => storage.set(markerKey, markerName());

addEventListener("popstate", () => go(placeInAddress(), "replaceState"));
if (packet) addEventListener("storage", thenDraw(() => outbox.readStorage()));
addEventListener("pagehide", saveDrafts);
addEventListener("beforeunload", (event) => {
  saveDrafts();
  if (hasUnsaved() && (packet || state.problem || !storage.works)) event.preventDefault();
});

await go(placeInAddress(), "replaceState");
// The address may name a question that is gone.
if (!state.question) await go({}, "replaceState");
setInterval(async () => {
  await sync();
  if (state.problem) return;
  if (state.shown?.failure && !staleness()) show(entryOf(state.shown.entry.student));
}, 1000 * SECONDS_BETWEEN_SYNCS);
