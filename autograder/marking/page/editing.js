// Changing marks, and taking changes back.

const MILLISECONDS_OF_NO_TYPING = 400;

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
