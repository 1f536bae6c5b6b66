// Draws the state. HTML comes only from the server's sanitizer; all else is set as text.

const MAX_COMMENTS_OFFERED = 6;

const $ = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (text, onclick) => element("button", { onclick }, text);
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const titleOf = (entry) => entry.name || `Submission ${entry.submission}`;

const drawnFrom = new Map();

/** Fill an element anew only if `data` has changed, so that it keeps its focus and scrolling. */
function fill(id, data, children) {
  const text = JSON.stringify(data);
  if (drawnFrom.get(id) !== text) $(id).replaceChildren(...children());
  drawnFrom.set(id, text);
}

function setHtml(id, html) {
  if (drawnFrom.get(id) !== html) $(id).innerHTML = html;
  drawnFrom.set(id, html);
}

function draw() {
  drawSaving();
  if (state.question) drawQuestion();
  // Taking the focus from someone who is typing would turn their next letters into commands.
  const isTyping = document.activeElement.matches("#score, #comment");
  $("controls").disabled = !canMark() && !(isTyping && state.shown);
  $("controls").classList.toggle("idle", !state.shown || Boolean(staleness()));
  if (state.shown) drawAnswer();
  else drawEnd();
  if (state.question) drawMark();
}

const canMark = () => Boolean(state.shown?.content) && !staleness();
const lastChange = () => outbox.changes.sort((a, b) => a.time.localeCompare(b.time)).at(-1);
const hasUnsaved = () => Boolean(lastChange()) && lastChange().key !== state.downloaded;

function drawSaving() {
  const waiting = outbox.changes.length;
  const keeping = storage.works ? "This browser has a copy, and" : "Leave this page open, since it";
  const unsaved = `NOT SAVED: ${counted(waiting, "mark")}. ${keeping} keeps trying. `;
  const forgetful = "This browser cannot keep your marks. Download them before you close the page.";
  const problem = state.problem && (waiting ? unsaved : "") + state.problem;
  $("problem").textContent = problem || (packet && !storage.works ? forgetful : "");
  $("problem").hidden = !$("problem").textContent;
  const inPacket = !waiting ? "" : hasUnsaved() ? "Kept in this browser" : "Downloaded";
  const onServer = problem ? (waiting ? "Not saved" : "Offline") : waiting ? "Saving…" : "Saved";
  $("saved").textContent = drafts.has("score") ? "Enter saves" : packet ? inPacket : onServer;
  $("saved").classList.toggle("failed", Boolean(problem));
  $("download").hidden = !packet && !(problem && waiting);
  fill("notices", state.refused, () => state.refused.map(refusalNotice));
}

function refusalNotice({ change, reason }) {
  const dismiss = () => {
    forgetRefusal(change);
    draw();
  };
  const comment = change.comment && !reason.includes(change.comment);
  return element(
    "p",
    {},
    element("b", {}, `Not saved, for submission ${change.submission}: `),
    reason + (comment ? ` Your comment was “${change.comment}”.` : ""),
    button("Show it", () => go(change).then(dismiss)),
    button("Dismiss", dismiss),
  );
}

/** The lesson's questions and exercises, each with how many of its answers await a mark. */
function itemsWithCounts() {
  return state.items.map((item) => {
    const entries = item.id === state.item ? state.entries : packet?.questions[item.id].entries;
    return { ...item, open: entries?.filter((entry) => isOpen(entry, item.id)).length ?? item.open };
  });
}

function drawQuestion() {
  const items = itemsWithCounts();
  const label = (item) => (item.open ? `${item.open} to mark · ` : "") + item.title;
  fill("lesson", state.lessons, () => state.lessons.map((id) => new Option(id)));
  fill("item", items, () => items.map((item) => new Option(label(item), item.id)));
  [$("lesson").value, $("item").value] = [state.lesson, state.item];
  const all = state.entries.length;
  const done = all - items.find((item) => item.id === state.item).open;
  Object.assign($("progress"), { max: all || 1, value: done });
  $("count").textContent = `${done} of ${all}`;
  for (const part of ["prompt", "model", "notes"]) setHtml(part, state.question[part]);
}

function drawAnswer() {
  const { entry, content, failure } = state.shown;
  $("whose").textContent = titleOf(entry);
  const others = twins(true).length - 1;
  $("together-option").hidden = !others;
  $("typed").ariaPressed = state.asTyped;
  $("together").checked = state.together;
  $("twins").textContent = `Give the same mark to ${counted(others, "identical answer")}`;
  setHtml("answer", content?.[state.asTyped ? "typed" : "html"] ?? "");
  const remarks = remarksOn(entryOf(entry.student) ?? entry, failure);
  fill("remarks", [entry.student, remarks], () => remarks.map(remarkElement));
}

/** Each remark is [its text, whether it is a warning, its buttons' actions by their labels]. */
function remarksOn(entry, failure) {
  const { repeats, conflict, earlier } = entry;
  const { mark } = state.shown;
  if (staleness()) return [[staleness(), true, { "Show what is there now (Enter)": actions.onward }]];
  const original = repeats && entryOf(repeats.student);
  const choices = { "Take that": () => change(conflict), "Keep this": () => change({}, true) };
  return [
    failure && [`The answer cannot be shown. ${failure}`, true],
    state.taken.includes(entry.stack) && ["Another marker is looking at this answer.", true],
    conflict && isOpen(entry) && [`Conflict with a packet: ${described(conflict)}`, true, choices],
    earlier && !mark.key && [`This is a new answer. For the one before, ${described(earlier)}`],
    repeats && [
      `Nearly word for word the same as ${repeats.what}.`,
      true,
      original && { "Show that": () => visit(original) },
    ],
    mark.extra && [`It also has ${rounded(mark.extra)} extra credit from the formgrader.`],
  ].filter(Boolean);
}

function described(mark) {
  const points = pointsOf(mark, state.question);
  const comment = mark.comment ? ` (“${mark.comment}”)` : "";
  return `${mark.marker} gave ${points === null ? "no score" : rounded(points)}${comment}.`;
}

function remarkElement([text, isWarning, choices]) {
  const buttons = Object.entries(choices ?? {}).map(([label, act]) => button(label, () => act()));
  return element("p", { className: isWarning ? "remark warning" : "remark" }, text, ...buttons);
}

const nextItem = () => itemsWithCounts().find((item) => item.open && item.id !== state.item);

function drawEnd() {
  const isDone = state.question && !state.entries.some((entry) => isOpen(entry));
  const finish = packet
    ? "That is all. Download your marks, and send the file back."
    : "That is all for this lesson. Stop linlab review, and run linlab export.";
  const onward = isDone && nextItem() ? `Enter goes on to “${nextItem().title}”.` : finish;
  const text = isDone ? `${onward} The arrow keys go through these answers.` : "";
  $("whose").textContent = isDone ? "Every answer has a score" : "";
  $("together-option").hidden = true;
  setHtml("answer", "");
  fill("remarks", text, () => (text ? [remarkElement([text])] : []));
}

function drawMark() {
  const { question } = state;
  const mark = state.shown?.mark ?? { ...NO_SCORE, comment: "" };
  const given = pointsOf(mark, question);
  const points = given ?? state.shown?.entry.automatic ?? null;
  if (!drafts.has("score")) $("score").value = points === null ? "" : rounded(points);
  if (!drafts.has("comment")) $("comment").value = mark.comment;
  $("out-of").textContent = `of ${rounded(question.points)}`;
  const how = mark.points === null ? "" : "Typed by ";
  const automatic = points === null ? "" : "From the grader";
  $("by").textContent = given === null ? automatic : `${how}${mark.marker}, ${when(mark.time)}`;
  $("edit-rubric").hidden = Boolean(packet) || !question.written;
  fill("lines", question.lines, () => [...question.lines.map(lineButton), ...rubricWarning()]);
  question.lines.forEach((line, place) => {
    $("lines").children[place].ariaPressed = isTicked(line, mark);
  });
  const offered = earlierComments();
  fill("comments", offered, () => offered.map((text) => button(text, () => reuseComment(text))));
}

function lineButton(line, place) {
  return element(
    "button",
    { className: line.points < 0 ? "deduction" : "", onclick: () => actions.toggle(place) },
    element(place < 9 ? "kbd" : "span", {}, place < 9 ? place + 1 : ""),
    element("div", { innerHTML: line.html }),
    element("b", {}, rounded(line.points)),
  );
}

function rubricWarning() {
  const { lines, points } = state.question;
  const total = sum(lines.filter((line) => line.points > 0));
  const text = `These lines add up to ${rounded(total)}. Full marks are ${rounded(points)}.`;
  return total && Math.abs(total - points) > 1e-6 ? [element("p", { className: "error" }, text)] : [];
}

/** Comments on other answers, the most used first, that hold the words being typed. */
function earlierComments() {
  const typed = $("comment").value;
  const words = state.shown?.isSearching ? typed.split("\n").at(-1) : "";
  const counts = new Map();
  for (const { comment } of state.entries.map((entry) => markOf(entry))) {
    if (!typed.includes(comment)) counts.set(comment, (counts.get(comment) ?? 0) + 1);
  }
  const fitting = [...counts.keys()].filter((comment) => hasWords(comment, words));
  return fitting.sort((a, b) => counts.get(b) - counts.get(a)).slice(0, MAX_COMMENTS_OFFERED);
}

const hasWords = (text, words) =>
  words.toLowerCase().split(/\s+/).every((word) => text.toLowerCase().includes(word));
