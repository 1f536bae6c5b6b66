// Where answers come from and marks go: the server, or a packet that has its answers inside.

const settings = JSON.parse(document.getElementById("settings").textContent);
const { packet } = settings;

function serverSource() {
  // A reload keeps it, so that a marker is not taken for a colleague.
  const page = (window.name ||= newKey());
  let token = new URLSearchParams(location.search).get("token");
  // After a restart, pages that are still open take the new token from the one opened since.
  storage.set("linlab-token", token);

  async function ask(action, request) {
    const body = JSON.stringify(request);
    const options = { method: "POST", body, headers: { Authorization: token } };
    const response = await fetch(action, { ...options, signal: AbortSignal.timeout(20_000) }).catch(
      () => Promise.reject(new Error("The server does not answer. Is linlab review still running?")),
    );
    if (response.status === 403) token = storage.get("linlab-token") ?? token;
    const reply = await response.json().catch(() => ({ error: "The server failed. See its terminal." }));
    if (reply.error) throw new Error(reply.error);
    return reply;
  }

  return {
    sync: (view, cursor, changes) => ask("sync", { page, view, cursor, changes }),
    answer: (view) => ask("answer", view),
    notebook: (view) => ask("notebook", view),
    rubric: (change) => ask("rubric", change),
  };
}

function packetSource() {
  return {
    async sync(view, cursor) {
      const whole = cursor ? { entries: [] } : packet.questions[view.item || packet.items[0].id];
      const fixed = { cursor: "read", lessons: [settings.lesson], items: packet.items, taken: [] };
      return { ...fixed, ...whole };
    },
    answer: async (view) => packet.answers[`${view.item}/${view.stack}`],
    async notebook(view) {
      const { cells, places } = packet.notebooks[view.student];
      return { cells: cells.map((key) => packet.cells[key]), places };
    },
  };
}

const source = packet ? packetSource() : serverSource();
// A packet's changes stay in the outbox, from where they are downloaded.
const outbox = new Outbox(packet ? packet.id : settings.course);
