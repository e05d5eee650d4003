// The words beside the fight. Names reach the page only as text nodes, never as markup.

const LOG_LENGTH = 40;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function tinted(made, property, value) {
  made.style.setProperty(property, value);
  return made;
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// A phrase is a list of strings and of { unit }, which stands for that unit's name.
const listOfUnits = (units) => units.flatMap((unit, index) => [index ? ", " : "", { unit }]);

// The events worth a line. Blows that follow within `pause` ticks become one, at the last of them.
function storyOf(events, pause) {
  const story = new Set();
  const latest = new Map();
  for (const event of events.filter((each) => each.sentence)) {
    const key = `${event.name} ${event.unit} ${event.other}`;
    const before = latest.get(key);
    const continues = event.mark === "blow" && event.tick - before?.tick <= pause;
    if (continues) story.delete(before);
    latest.set(key, continues ? { ...event, value: before.value + event.value } : event);
    story.add(latest.get(key));
  }
  return [...story];
}

class Panel {
  constructor(recording, player) {
    Object.assign(this, { recording, player });
    this.scores = recording.teams.map((name, team) => this.addScore(name, team));
    byId("roster").append(element("h2", "", "Click a unit to see why it acts"));
    this.rows = recording.units.map((unit) => this.addRow(unit));
    byId("ending").textContent = recording.ending;
    byId("about").textContent = this.about();
    document.title = `${recording.teams.join(recording.columns["relations.tick"]?.length ? ", " : " v ")}: replay`;
  }

  about() {
    const { kind, seed, stride, droppedEvents } = this.recording;
    const thinned = stride > 1 ? ` It is large, so the page holds one tick in ${stride}.` : "";
    const dropped = droppedEvents.length ? ` Events left out: ${droppedEvents.join(", ")}.` : "";
    return `A ${kind} with seed ${seed}.${thinned}${dropped}`;
  }

  // The tick at which it came, or -1.
  since(unit) {
    return this.recording.setting("units.since", unit);
  }

  addScore(name, team) {
    const { recording } = this;
    const members = recording.units.filter(
      (unit) => recording.setting("units.team", unit) === team && this.since(unit) >= 0,
    );
    const count = element("span", "");
    const score = element("div", "", element("span", "name", name), count);
    if (members.length) byId("score").append(tinted(score, "--color", recording.teamColor(team)));
    return { members, count };
  }

  addRow(unit) {
    const [health, doing] = [element("span", "health"), element("span", "doing")];
    // A long name is cut short before its number, which tells it from its teammates.
    const parts = this.recording.names[unit].split(/(?= \d{1,4}$)/);
    const name = element("span", "name", ...parts.map((part) => element("span", "", part)));
    const button = element("button", "", name, health, doing);
    button.title = this.recording.names[unit];
    button.onclick = () => this.player.select(unit);
    button.onpointerenter = () => this.player.hover(unit);
    button.onpointerleave = () => this.player.hover(-1);
    byId("roster").append(tinted(button, "--color", this.recording.color(unit)));
    return { button, health, doing };
  }

  name(unit) {
    const name = element("span", "name", this.recording.names[unit]);
    return tinted(name, "--color", this.recording.color(unit));
  }

  phrase(parts) {
    return parts.map((part) => (typeof part === "string" ? part : this.name(part.unit)));
  }

  sentence(event) {
    const blanks = {
      "{unit}": { unit: event.unit },
      "{other}": event.other < 0 ? "another" : { unit: event.other },
      "{value}": rounded(event.value),
      "{degrees}": degrees(event.value),
    };
    const template = (event.other < 0 && event.alone) || event.sentence;
    return this.phrase(template.split(/(\{\w+\})/).map((part) => blanks[part] ?? part));
  }

  showRoster(moment) {
    this.rows.forEach(({ button, health, doing }, unit) => {
      const { title, mood } = moment.behavior(unit);
      button.className = mood;
      button.hidden = !moment.hasRow(unit);
      tinted(health, "--share", `${100 * moment.healthShare(unit)}%`);
      setText(tinted(doing, "--dot", MOODS[mood]), title);
    });
  }

  // A fact is [label, the color that it is drawn in, ...phrase].
  showCard(moment, unit, facts) {
    const { title, mood, reason } = moment.behavior(unit);
    const [color, name] = [this.recording.color(unit), this.recording.names[unit]];
    setText(tinted(byId("name"), "--color", color), name);
    setText(tinted(byId("behavior"), "--dot", MOODS[mood]), title);
    setText(byId("reason"), reason);
    const [now, full] = [moment.health(unit), this.recording.fullHealth(unit)];
    const health = ["Health", color, `${rounded(now)} of ${rounded(full)}`];
    byId("facts").replaceChildren(
      ...[health, ...facts].flatMap(([label, dot, ...parts]) => [
        tinted(element("dt", "", label), "--dot", dot),
        element("dd", "", ...this.phrase(parts)),
      ]),
    );
  }

  showLog(moment, events) {
    const count = countUntil(events, moment.tick);
    if (events === this.logged?.events && count === this.logged.count) return;
    this.logged = { events, count };
    const lines = events.slice(Math.max(0, count - LOG_LENGTH), count).map((event) => {
      const time = element("time", "", this.recording.clock(event.tick));
      const words = element("span", "", ...this.sentence(event));
      const line = element("button", event.mark, time, words);
      line.onclick = () => this.player.stepTo(event.tick);
      return line;
    });
    byId("events").replaceChildren(...(count ? lines.reverse() : ["Nothing yet."]));
  }

  show(moment, selected, facts, events) {
    for (const { members, count } of this.scores) {
      const living = members.filter((unit) => moment.isAlive(unit));
      const come = members.filter((unit) => this.since(unit) <= moment.tick);
      setText(count, `${living.length} of ${come.length}`);
    }
    byId("roster").hidden = selected >= 0;
    byId("card").hidden = selected < 0;
    byId("ending").hidden = moment.tick < this.recording.lastTick;
    if (selected < 0) this.showRoster(moment);
    else this.showCard(moment, selected, facts);
    this.showLog(moment, events);
  }
}
