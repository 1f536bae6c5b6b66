// Changes that the gradebook does not have yet. The browser keeps a copy, which outlives a reload.

/** The browser's own storage, which a private window or a full disk may refuse. */
const storage = {
  works: true,
  attempt(action) {
    try {
      return action(localStorage);
    } catch {
      this.works = false;
    }
  },
  get: (key) => storage.attempt((kept) => kept.getItem(key)),
  set: (key, text) => storage.attempt((kept) => kept.setItem(key, text)),
  remove: (key) => storage.attempt((kept) => kept.removeItem(key)),
  keys: () => storage.attempt(Object.keys) ?? [],
};

const placeOf = ({ lesson, item, student }) => `${lesson}/${item}/${student}`;

/** It holds the latest change for each answer. */
class Outbox {
  constructor(name) {
    this.prefix = `linlab/${name}/`;
    this.byPlace = new Map();
    this.readStorage();
  }

  /** Take over what an earlier page, or another tab, has left. */
  readStorage() {
    const keys = storage.keys().filter((key) => key.startsWith(this.prefix));
    const all = [...keys.map((key) => JSON.parse(storage.get(key))), ...this.changes];
    all.sort((one, other) => one.time.localeCompare(other.time));
    this.byPlace = new Map(all.map((change) => [placeOf(change), change]));
  }

  get changes() {
    return [...this.byPlace.values()];
  }

  at(place) {
    return this.byPlace.get(placeOf(place));
  }

  add(change) {
    // The earlier change may or may not have arrived, so the new one can follow either state.
    const earlier = this.at(change);
    change.replaces.push(...(earlier?.replaces ?? []));
    storage.set(this.prefix + change.key, JSON.stringify(change));
    if (earlier) this.remove(earlier);
    this.byPlace.set(placeOf(change), change);
  }

  remove(change) {
    storage.remove(this.prefix + change.key);
    if (this.at(change) === change) this.byPlace.delete(placeOf(change));
  }
}
