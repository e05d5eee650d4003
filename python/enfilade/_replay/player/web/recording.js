// The recorded fight, as columns.py packed it.

const ABSENT = -(2 ** 31);
const DEGREES = 180 / Math.PI;
const TAU = 2 * Math.PI;
// The first frame comes before any decision, so its recorded behaviours say nothing.
const UNDECIDED = {
  title: "Ready",
  mood: "still",
  reason: "The fight has not begun. Play or step to see what it decides.",
};
const NOT_THERE = { title: "Absent", mood: "gone", reason: "It is not on the field." };

const range = (count) => Array.from({ length: count }, (_, index) => index);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const isPresent = (point) => !Number.isNaN(point[0]);
const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
const between = (a, b, share) => a.map((value, axis) => value + share * (b[axis] - value));

// An array of numbers. Its first axis is frames if it was recorded, and otherwise rows.
class Column {
  static async unpack({ shape, step, data }) {
    const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const steps = new Int32Array(await new Response(stream).arrayBuffer());
    for (let i = 0; i < steps.length; i++) {
      if (i % shape[0] > 0) steps[i] += steps[i - 1];
    }
    return Object.assign(new Column(), { shape, step, steps, length: shape[0] });
  }

  number(index, series = 0) {
    const steps = this.steps[series * this.length + index];
    return steps === ABSENT ? NaN : steps * this.step;
  }

  vector(index, row = 0) {
    const width = this.shape.at(-1);
    const vector = [];
    for (let axis = 0; axis < width; axis++) vector.push(this.number(index, row * width + axis));
    return vector;
  }
}

class Recording {
  static async unpack(description) {
    const recording = Object.assign(new Recording(), description);
    for (const [name, packed] of Object.entries(description.columns)) {
      recording.columns[name] = await Column.unpack(packed);
    }
    recording.units = range(recording.names.length);
    recording.rows = recording.units.map((unit) => recording.setting("units.row", unit));
    recording.events = recording.table("events");
    recording.eventsOf = recording.units.map(() => []);
    for (const event of recording.events) {
      Object.assign(event, recording.eventKinds[event.kind]);
      recording.eventsOf[event.unit]?.push(event);
      recording.eventsOf[event.other]?.push(event);
    }
    return recording;
  }

  setting(name, row = 0) {
    return this.columns[name].number(row);
  }

  // An object for each row of a table that was not recorded by tick.
  table(name) {
    const rows = [];
    for (const [key, column] of Object.entries(this.columns)) {
      if (!key.startsWith(`${name}.`)) continue;
      const [field, read] = [key.slice(name.length + 1), column.shape[1] ? "vector" : "number"];
      for (let row = 0; row < column.length; row++) (rows[row] ??= {})[field] = column[read](row);
    }
    return rows;
  }

  fullHealth(unit) {
    const designed = this.columns["tanks.tank.health"];
    return designed ? designed.number(unit) : this.columns["units.health"].number(0, unit);
  }

  // `count` rows of a table of points.
  points(name, first, count) {
    return range(count).map((offset) => this.columns[name].vector(first + offset));
  }

  teamColor(team) {
    return team < 0 ? "#777777" : this.palette.teams[team];
  }

  color(unit) {
    return this.teamColor(this.setting("units.team", unit));
  }

  clock(tick) {
    const tenths = Math.round((10 * tick) / this.ticksPerSecond);
    return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
  }

  at(tick) {
    return new Moment(this, clamp(tick, 0, this.lastTick));
  }
}

// How many of these events have happened by a tick.
function countUntil(events, tick) {
  let [low, high] = [0, events.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (events[middle].tick <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

const latestAt = (events, tick) => events[countUntil(events, tick) - 1];

// The fight at one time, which may lie between two frames.
class Moment {
  constructor(recording, tick) {
    const { stride, lastTick, columns } = recording;
    const lastFrame = Math.ceil(lastTick / stride);
    Object.assign(this, { recording, columns, tick });
    this.frame = tick >= lastTick ? lastFrame : Math.floor(tick / stride);
    this.nextFrame = Math.min(this.frame + 1, lastFrame);
    const start = this.frame * stride;
    this.share = tick >= lastTick ? 0 : (tick - start) / Math.min(stride, lastTick - start);
  }

  // Tanks that came and went may have had the same row of the units' columns in turn.
  row(name, index) {
    return name.startsWith("units.") ? this.recording.rows[index] : index;
  }

  hasRow(unit, frame = this.frame) {
    return (this.columns["units.occupant"]?.number(frame, this.recording.rows[unit]) ?? unit) === unit;
  }

  number(name, index = 0) {
    return this.columns[name].number(this.frame, this.row(name, index));
  }

  vector(name, index, frame = this.frame) {
    return this.columns[name].vector(frame, this.row(name, index));
  }

  angle(name, unit) {
    const next = this.columns[name].number(this.nextFrame, this.row(name, unit));
    const turn = next - this.number(name, unit);
    return this.number(name, unit) + this.share * (turn - TAU * Math.round(turn / TAU));
  }

  smooth(name, unit) {
    const [now, next] = [this.vector(name, unit), this.vector(name, unit, this.nextFrame)];
    const stays = isPresent(next) && this.hasRow(unit, this.nextFrame);
    return stays ? between(now, next, this.share) : now;
  }

  // NaN for a unit that is not there.
  position(unit) {
    return this.hasRow(unit) ? this.smooth("units.position", unit) : [NaN, NaN];
  }

  isThere(unit) {
    return isPresent(this.position(unit));
  }

  isAlive(unit) {
    return this.hasRow(unit) && this.number("units.alive", unit) === 1;
  }

  health(unit) {
    return this.hasRow(unit) ? this.number("units.health", unit) : 0;
  }

  behavior(unit) {
    if (!this.hasRow(unit)) return NOT_THERE;
    if (this.tick < 1 && this.isAlive(unit)) return UNDECIDED;
    return this.recording.behaviors[this.number("units.behavior", unit)];
  }

  healthShare(unit) {
    return Math.min(this.health(unit) / this.recording.fullHealth(unit) || 0, 1);
  }

  // Where a unit has been in the last seconds, oldest first.
  trail(unit, seconds) {
    const { ticksPerSecond, stride } = this.recording;
    const first = Math.max(0, this.frame - Math.round((seconds * ticksPerSecond) / stride));
    const points = [];
    for (let frame = first; frame <= this.frame; frame++) {
      if (frame % 3 === 0 && this.hasRow(unit, frame)) {
        points.push(this.vector("units.position", unit, frame));
      }
    }
    return [...points.filter(isPresent), this.position(unit)];
  }

  // The tail and the head of a shot in flight, or nothing.
  streak(name, row, speed) {
    if (Number.isNaN(this.columns[name].number(this.frame, row * this.columns[name].shape[2]))) {
      return null;
    }
    const head = this.vector(name, row);
    const tail = this.columns[name].vector(Math.max(this.frame - 1, 0), row);
    // A row that was idle, or held another shot, says nothing of this one's direction.
    const flown = (speed * this.recording.stride) / this.recording.ticksPerSecond;
    if (!(Math.abs(distance(tail, head) - flown) < flown / 4)) return [head, head];
    const ahead = this.share / this.recording.stride;
    return [between(head, tail, 1 / this.recording.stride - ahead), between(head, tail, -ahead)];
  }

  // The events of the last seconds, each with its age from 0 to 1.
  recentEvents(seconds) {
    const { events, ticksPerSecond } = this.recording;
    const span = seconds * ticksPerSecond;
    return events
      .slice(countUntil(events, this.tick - span), countUntil(events, this.tick))
      .map((event) => ({ ...event, age: (this.tick - event.tick) / span }));
  }
}
