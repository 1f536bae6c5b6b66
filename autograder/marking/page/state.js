// What the page knows, and how it keeps that in step with its source.

const SECONDS_BETWEEN_SYNCS = 2;
const ANSWERS_AHEAD = 4;
const ANSWERS_KEPT = 60;

const state = {
  lesson: settings.lesson,
  item: "",
  names: false,
  together: true,
  asTyped: false,
  // From the source. There is an entry for each student, and identical answers share a `stack`.
  cursor: "",
  lessons: [],
  items: [],
  question: null,
  entries: [],
  taken: [],
  // The entry, mark and content on screen. They never change unless the marker acts.
  shown: null,
  // Why the source cannot be reached, and the changes that it has refused.
  problem: "",
  refused: [],
  // The key of the last change that a packet's marker has downloaded.
  downloaded: packet && storage.get(`linlab-downloaded/${packet.id}`),
};

const viewOf = (entry) => ({
  lesson: state.lesson,
  item: state.item,
  names: state.names,
  student: entry?.student ?? "",
  stack: entry?.stack ?? "",
});

const entryOf = (student) => state.entries.find((entry) => entry.student === student);

/** The entry's mark, with any change that is still on its way. */
function markOf(entry, item = state.item) {
  const change = outbox.at({ lesson: state.lesson, item, student: entry.student });
  return change?.answer === entry.answer ? { ...entry.mark, ...change } : entry.mark;
}

function isOpen(entry, item = state.item) {
  const mark = markOf(entry, item);
  const isUnmarked = mark.points === null && mark.ticks === null && entry.automatic === null;
  return isUnmarked || Boolean(entry.conflict && mark === entry.mark);
}

const changedBy = (marker) =>
  marker ? `${marker} has changed this mark meanwhile.` : "The mark shown here is not the saved one.";

/** Tell the marker of a change that is not saved. A later notice on one answer replaces the last. */
function refuse(change, reason) {
  forgetRefusal(change);
  state.refused.push({ change, reason });
}

function forgetRefusal(place) {
  state.refused = state.refused.filter(({ change }) => placeOf(change) !== placeOf(place));
}

/** Why the answer on screen must not be marked as it is shown, or "". */
function staleness() {
  const { entry, mark } = state.shown;
  const now = entryOf(entry.student);
  if (!now) return "This work no longer counts.";
  if (now.answer !== entry.answer) return "The student has handed in another answer.";
  if (now.stack !== entry.stack) return "This answer has been graded again.";
  const { key, marker } = markOf(now);
  return key === mark.key ? "" : changedBy(marker);
}

/** The entries that a change reaches: the one on screen, and identical ones marked alike. */
function twins(together = state.together) {
  const { entry, mark } = state.shown;
  const isTwin = (other) =>
    together && other.stack === entry.stack && areAlike(markOf(other), mark);
  return state.entries.filter((other) => other.student === entry.student || isTwin(other));
}

/** The other entries in the order in which the page comes to them, starting over at the end. */
function ahead() {
  const place = state.entries.findIndex((entry) => entry.student === state.shown?.entry.student);
  const here = new Set(state.shown ? twins() : []);
  const order = [...state.entries.slice(place + 1), ...state.entries.slice(0, place + 1)];
  return order.filter((entry) => !here.has(entry));
}

function nextOpen() {
  const open = ahead().filter((entry) => isOpen(entry));
  const free = open.filter((entry) => !state.taken.includes(entry.stack));
  // Following on a colleague's heels would have both mark the same answers.
  if (free.length && free[0] !== open[0]) return free[Math.floor(Math.random() * free.length)];
  return open[0];
}

const contents = new Map();

function contentFor(entry) {
  const view = viewOf(entry);
  const key = JSON.stringify(view);
  if (!contents.has(key)) {
    contents.set(key, source.answer(view));
    contents.get(key).catch(() => contents.delete(key));
    if (contents.size > ANSWERS_KEPT) contents.delete(contents.keys().next().value);
  }
  return contents.get(key);
}

function fetchAhead() {
  const coming = ahead();
  const open = coming.filter((entry) => isOpen(entry));
  const firsts = open.filter((entry, place) => entry.stack !== open[place - 1]?.stack);
  [...firsts.slice(0, ANSWERS_AHEAD), ...coming.slice(0, 1)].forEach(contentFor);
}

let lastSync = Promise.resolve();
let waitingSync = null;

/** Send the outbox and fetch the news. Requests go one at a time, so replies come in order. */
function sync() {
  waitingSync ??= lastSync.then(() => {
    waitingSync = null;
    return exchange().catch((error) => (state.problem = error.message));
  }).then(draw);
  lastSync = waitingSync.catch(reportError);
  return lastSync;
}

async function exchange() {
  const view = viewOf(state.shown?.entry);
  const { cursor } = state;
  const changes = packet ? [] : outbox.changes;
  const { refusals, question, entries, ...rest } = await source.sync(view, cursor, changes);
  state.problem = "";
  for (const change of changes) {
    outbox.remove(change);
    if (refusals[change.key]) refuse(change, refusals[change.key]);
  }
  const isStillWanted = ["lesson", "item", "names"].every((name) => view[name] === state[name]);
  if (!isStillWanted || cursor !== state.cursor) return;
  Object.assign(state, rest);
  if (question) {
    // An override of code is usually meant for one student.
    if (!state.question) state.together = question.written;
    Object.assign(state, { question, entries, item: question.id });
  } else if (entries.length) {
    const news = new Map(entries.map((entry) => [entry.student, entry]));
    state.entries = state.entries.map((entry) => news.get(entry.student) ?? entry);
  }
}
