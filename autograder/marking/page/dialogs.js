// The whole notebook, an enlarged picture, the list of answers, and the rubric's editor.

const MAX_LISTED = 300;

async function openNotebook() {
  if (!state.shown) return;
  const { item } = state;
  $("notebook").textContent = "Loading…";
  $("notebook-dialog").showModal();
  try {
    const { cells, places } = await source.notebook(viewOf(state.shown.entry));
    $("notebook").replaceChildren(...cells.map((innerHTML) => element("div", { innerHTML })));
    await Promise.allSettled([...$("notebook").querySelectorAll("img")].map((img) => img.decode()));
    const answer = $("notebook").children[places[item]];
    answer?.classList.add("here");
    answer?.scrollIntoView({ block: "center" });
  } catch (error) {
    $("notebook").textContent = error.message;
  }
}

function openPicture({ target }) {
  if (!target.matches("img")) return;
  $("picture").src = target.src;
  $("picture-dialog").showModal();
}

function openList() {
  drawList();
  $("list-dialog").showModal();
  $("search").select();
}

function drawList() {
  const rows = state.entries.map((entry) => {
    const points = pointsOf(markOf(entry), state.question) ?? entry.automatic;
    const score = points === null ? "unmarked" : isOpen(entry) ? "conflict" : rounded(points);
    const flag = entry.repeats ? `[repeats ${entry.repeats.what}] ` : "";
    return { entry, columns: [titleOf(entry), score, flag + entry.excerpt] };
  });
  const found = rows.filter(({ columns }) => hasWords(columns.join(" "), $("search").value));
  const buttons = found.slice(0, MAX_LISTED).map(({ entry, columns }) => {
    const onclick = () => {
      $("list-dialog").close();
      visit(entry);
    };
    return element("button", { onclick }, ...columns.map((text) => element("span", {}, text)));
  });
  const rest = found.length - buttons.length;
  $("list").replaceChildren(...buttons, rest ? `And ${rest} more. Search to find them.` : "");
}

// The version that the editor was opened on. The server refuses a change to an older one.
let editedVersion = "";

function openRubric() {
  if (packet || !state.question?.written) return;
  editedVersion = state.question.rubricVersion;
  $("rubric-rows").replaceChildren(...state.question.lines.map(rubricRow));
  $("rubric-error").textContent = "";
  $("rubric-dialog").showModal();
}

function rubricRow({ id, text, points }) {
  const row = element(
    "div",
    {},
    element("input", { value: rounded(points), inputMode: "decimal", ariaLabel: "Points" }),
    element("textarea", { value: text, rows: 2, ariaLabel: "Text of the line" }),
  );
  row.dataset.id = id;
  return row;
}

function addLine() {
  $("rubric-rows").append(rubricRow({ id: newKey(), text: "", points: 1 }));
  $("rubric-rows").lastChild.lastChild.focus();
}

async function saveRubric() {
  const rows = [...$("rubric-rows").children].map(({ dataset, children: [points, text] }) => ({
    id: dataset.id,
    text: text.value.trim(),
    points: typedNumber(points.value),
  }));
  const lines = rows.filter((line) => line.text);
  try {
    if (lines.some((line) => Number.isNaN(line.points))) throw new Error("Points must be a number.");
    await sync();
    const { lesson, item } = state;
    await source.rubric({ lesson, item, version: editedVersion, lines, marker: markerName() });
    await sync();
    $("rubric-dialog").close();
  } catch (error) {
    $("rubric-error").textContent = `Not saved. ${error.message}`;
  }
}
