// The picture behind the scrubber: events above the track and, for a selected unit, its moods.

const MARGIN = 6; // Half of the scrubber's thumb.
const TRACK = 30;

class Timeline {
  constructor(recording) {
    this.recording = recording;
    this.painter = new Painter(byId("marks"));
    this.marks = new Painter();
    byId("scrubber").max = recording.lastTick;
  }

  x(tick) {
    return MARGIN + ((this.painter.size[0] - 2 * MARGIN) * tick) / (this.recording.lastTick || 1);
  }

  drawEvents(selected) {
    const { recording, marks } = this;
    const events = recording.eventsOf[selected] ?? recording.events;
    for (const [mark, height, alpha] of [["notice", 4, 0.35], ["blow", 10, 0.6], ["loss", 16, 1]]) {
      for (const event of events.filter((each) => each.mark === mark)) {
        const [x, stroke] = [this.x(event.tick), recording.color(event.unit)];
        marks.line([[x, TRACK - 5], [x, TRACK - 5 - height]], { stroke, width: 1.4, alpha });
        if (mark === "loss") {
          marks.circle([x, 7], 5.5, { fill: stroke, stroke: "white" });
          marks.cross([x, 7], 2, { stroke: "white", width: 1.4 });
        }
      }
    }
  }

  drawMoods(unit) {
    const { lastTick } = this.recording;
    const width = this.x(lastTick) - MARGIN;
    for (let x = 0; x < width; x++) {
      const { mood } = this.recording.at((lastTick * x) / width).behavior(unit);
      this.marks.box(MARGIN + x, TRACK - 3, 1.5, 7, { fill: MOODS[mood] });
    }
  }

  draw(tick, selected) {
    const { painter, recording } = this;
    painter.clear();
    const subject = String([painter.size, devicePixelRatio, selected]);
    if (subject !== this.subject) {
      this.subject = subject;
      this.marks.clear(painter.size);
      this.drawEvents(selected);
      if (selected >= 0) this.drawMoods(selected);
    }
    const [start, now, end] = [0, tick, recording.lastTick].map((each) => [this.x(each), TRACK]);
    painter.line([start, end], { stroke: MOODS.gone, width: 4 });
    if (selected < 0) painter.line([start, now], { stroke: recording.palette.ink, width: 4 });
    painter.layer(this.marks);
    painter.circle(now, 5.5, { fill: recording.palette.ink, stroke: "white", width: 1.5 });
    byId("scrubber").value = Math.floor(tick);
    byId("clock").textContent = `${recording.clock(tick)} / ${recording.clock(recording.lastTick)}`;
    byId("tick").textContent = `tick ${Math.floor(tick)}`;
  }
}
