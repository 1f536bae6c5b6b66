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
    // It may have been opened while the answers were on their way.
    if ($("list-dialog").open) drawList();
  }
  if (!state.question) return;
  show(entryOf(student) ?? nextOpen());
  history[record](record === "pushState" ? { hasEarlier: true } : history.state, "", address());
}

function onward() {
  if (state.shown && staleness()) return show(entryOf(state.shown.entry.student) ?? nextOpen());
  const next = nextOpen();
  if (next || (state.shown && !isOpen(entryOf(state.shown.entry.student)))) return visit(next);
  if (!state.shown && nextItem()) go({ lesson: state.lesson, item: nextItem().id });
}
