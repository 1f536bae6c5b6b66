// A mark is { ticks, points, comment }. `ticks` are ids of rubric lines, or null. `points` is null
// unless it was typed. The sums here are for display: the server works out the ones that count.

const EVERY_LINE = "all";
const NO_SCORE = { ticks: null, points: null };

const isTicked = (line, mark) =>
  Boolean(mark.ticks?.includes(line.id) || (mark.ticks?.includes(EVERY_LINE) && line.points > 0));

const sum = (lines) => lines.reduce((total, line) => total + line.points, 0);
const rounded = (points) => String(Number(points.toFixed(4))).replace("-", "−");

/** The mark's points, or null if it gives none. */
function pointsOf(mark, question) {
  if (mark.points !== null || mark.ticks === null) return mark.points;
  if (mark.ticks.includes(EVERY_LINE)) return question.points;
  const ticked = question.lines.filter((line) => isTicked(line, mark));
  const startsFull = ticked.length && question.lines.every((line) => line.points <= 0);
  const earned = startsFull ? question.points : sum(ticked.filter((line) => line.points > 0));
  const deducted = sum(ticked.filter((line) => line.points < 0));
  return Math.max(Math.min(earned, question.points) + deducted, 0);
}

function toggled(mark, line, question) {
  const isOn = (each) => isTicked(each, mark) !== (each === line);
  const ticks = question.lines.filter(isOn).map((each) => each.id);
  // With its last tick gone an answer is unmarked again, and not left with an unintended zero.
  return { ticks: ticks.length ? ticks : null, points: null };
}

const contentOf = ({ ticks, points, comment }) => ({ ticks, points, comment });
const areAlike = (one, other) => JSON.stringify(contentOf(one)) === JSON.stringify(contentOf(other));

/** Reads "1.5" and "1,5" alike. Anything else is NaN. */
function typedNumber(text) {
  const plain = text.trim().replace(",", ".").replace("−", "-");
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : NaN;
}

const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
