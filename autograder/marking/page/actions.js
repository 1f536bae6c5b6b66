// What the marker can do, and the keys and buttons that do it.

const MILLISECONDS_OF_NO_TYPING = 400;

// Moving between answers. Each has its own address, so Back and reload work as on any page.

const address = () => `#${new URLSearchParams(pick(viewOf(state.shown?.entry)))}`;
const pick = ({ lesson, item, student }) => ({ lesson, item, student });
const placeInAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** Put an entry on screen as it is now. With none, the page says that the question is done. */
async function show(entry) {
  saveDrafts();
  drafts.clear();
  const shown = (state.shown = entry ? { entry, mark: markOf(entry) } : null);
  draw();
  if (shown) {
    await contentFor(entry).then(
      (content) => (shown.content = content),
      (error) => (shown.failure = error.message),
    );
    draw();
    $("answer").scrollTop = 0;
    fetchAhead();
  }
  sync();
}

function visit(entry) {
  show(entry);
  history.pushState({ hasEarlier: true }, "", address());
}

/** Go to a student's answer to any question, or else to the first that awaits a mark. */
async function go({ lesson = settings.lesson, item = "", student = "" }, record = "pushState") {
  saveDrafts();
  if (lesson !== state.lesson || item !== state.item || !state.cursor) {
    Object.assign(state, { lesson, item, cursor: "", question: null, entries: [], shown: null });
    draw();
    await sync();
  }
  if (!state.question) return;
  show(entryOf(student) ?? nextOpen());
  history[record](record === "pushState" ? { hasEarlier: true } : history.state, "", address());
}

// Changing marks.

const undoable = [];
// The fields that hold typing which is not yet a change.
const drafts = new Set();
let typingTimer;

const markerName = () => $("marker").value.trim() || settings.marker;

function send(entry, content) {
  const { student, submission, file, answer } = entry;
  const seen = { lesson: state.lesson, item: state.item, student, submission, file, answer };
  const signed = { key: newKey(), marker: markerName(), time: new Date().toISOString() };
  outbox.add({ ...seen, ...contentOf(content), ...signed, replaces: [markOf(entry).key] });
}

/** Change some fields of the mark on screen, and return whether that was allowed. */
function change(fields, evenIfAlike = false) {
  if (!canMark()) return false;
  const { shown } = state;
  const [before, after] = [contentOf(shown.mark), contentOf({ ...shown.mark, ...fields })];
  if (evenIfAlike || !areAlike(before, after)) {
    const entries = twins();
    entries.forEach((entry) => send(entry, after));
    forgetRefusal(viewOf(shown.entry));
    shown.mark = markOf(entryOf(shown.entry.student));
    const marker = markerName();
    undoable.push({ place: pick(viewOf(shown.entry)), entries, before, after, marker });
    sync();
  }
  draw();
  return true;
}

async function undo() {
  const last = undoable.pop();
  if (!last) return;
  await go(last.place);
  for (const { student, answer } of last.entries) {
    const entry = entryOf(student);
    const mark = entry?.answer === answer && markOf(entry);
    // What a colleague has changed since then stays.
    if (mark && mark.marker === last.marker && areAlike(mark, last.after)) send(entry, last.before);
  }
  show(entryOf(last.place.student));
}

function saveDrafts() {
  clearTimeout(typingTimer);
  saveComment();
  if (!drafts.has("score") || !state.shown) return;
  const text = $("score").value;
  const points = text.trim() ? typedNumber(text) : null;
  const isPossible = points === null || (points >= 0 && points <= state.question.points);
  drafts.delete("score");
  if (isPossible) return change({ points });
  refuseHere(`“${text}” is no score from 0 to ${rounded(state.question.points)}.`);
}

function saveComment() {
  if (!drafts.delete("comment") || !state.shown) return;
  const comment = $("comment").value;
  if (!change({ comment })) refuseHere(staleness(), comment);
}

function refuseHere(reason, comment = "") {
  const { entry } = state.shown;
  refuse({ ...viewOf(entry), submission: entry.submission, comment }, reason);
  draw();
}

/** An earlier comment takes the place of the words that were typed to find it. */
function reuseComment(text) {
  const lines = $("comment").value.split("\n");
  if (hasWords(text, lines.at(-1))) lines.pop();
  drafts.delete("comment");
  state.shown.isSearching = false;
  change({ comment: [...lines, text].join("\n") });
  document.activeElement.blur();
}

function download() {
  if (packet) outbox.readStorage();
  const text = JSON.stringify({ course: settings.course, changes: outbox.changes }, null, 1);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  element("a", { href, download: `marks-${state.lesson}-${markerName()}.json` }).click();
  if (packet) storage.set(`linlab-downloaded/${packet.id}`, (state.downloaded = lastChange()?.key));
  draw();
}

function onward() {
  if (state.shown && staleness()) return show(entryOf(state.shown.entry.student) ?? nextOpen());
  const next = nextOpen();
  if (next || (state.shown && !isOpen(entryOf(state.shown.entry.student)))) return visit(next);
  if (!state.shown && nextItem()) go({ lesson: state.lesson, item: nextItem().id });
}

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
