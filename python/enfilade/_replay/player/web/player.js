// What is being watched, and when. It draws only when something has changed.

const PICK_SLACK = 10;
const LONGEST_FRAME = 0.25; // Seconds. A hidden tab comes back where it left off.

class Player {
  tick = 0;
  playing = false;
  following = false;
  selected = -1;
  hovered = -1;
  spots = [];

  constructor(recording) {
    this.recording = recording;
    this.painter = new Painter(byId("view"));
    this.scene = new Scene(recording, this.painter);
    this.timeline = new Timeline(recording);
    this.panel = new Panel(recording, this);
    this.select(-1);
    new ResizeObserver(() => this.redraw()).observe(byId("view"));
  }

  setPlaying(playing) {
    this.playing = playing;
    this.drawnAt = undefined;
    byId("play").setAttribute("aria-label", playing ? "Pause" : "Play");
    byId("start").hidden = true;
    this.redraw();
  }

  togglePlay() {
    this.tick = this.tick < this.recording.lastTick ? Math.floor(this.tick) : 0;
    this.setPlaying(!this.playing);
  }

  stepTo(tick) {
    this.tick = clamp(tick, 0, this.recording.lastTick);
    this.setPlaying(false);
  }

  stepToEvent(sign) {
    const events = this.story.filter((event) => event.mark);
    const tick = Math.floor(this.tick);
    const index = sign > 0 ? countUntil(events, tick) : countUntil(events, tick - 1) - 1;
    this.stepTo(events[index]?.tick ?? sign * Infinity);
  }

  select(unit) {
    this.selected = unit;
    const events = this.recording.eventsOf[unit] ?? this.recording.events;
    this.story = storyOf(events, this.recording.ticksPerSecond / 2);
    this.follow(this.following);
  }

  // After the last unit comes none, and then the first.
  selectNext(sign) {
    const choices = this.recording.units.length + 1;
    this.select(((this.selected + 1 + sign + choices) % choices) - 1);
  }

  hover(unit) {
    if (unit === this.hovered) return;
    this.hovered = unit;
    byId("view").style.cursor = unit < 0 ? "" : "pointer";
    this.redraw();
  }

  follow(following) {
    this.following = following && this.selected >= 0;
    byId("follow").setAttribute("aria-pressed", this.following);
    this.redraw();
  }

  unitAt(point) {
    const gap = (spot) => distance(spot.at, point);
    const near = this.spots.filter((spot) => gap(spot) < spot.radius + PICK_SLACK);
    return near.sort((a, b) => gap(a) - gap(b))[0]?.unit ?? -1;
  }

  zoom(factor, about) {
    this.scene.camera.zoomBy(factor, about);
    this.redraw();
  }

  drag(offset, isModified) {
    const { camera } = this.scene;
    const turns = camera.turn && !isModified;
    if (turns) camera.turn(offset);
    else camera.pan(offset);
    this.follow(this.following && turns);
  }

  fit() {
    this.scene.camera.reset();
    this.follow(false);
  }

  redraw() {
    this.request ??= requestAnimationFrame((time) => {
      this.request = undefined;
      if (this.playing) this.advance(time / 1000);
      this.draw();
    });
  }

  advance(now) {
    const { ticksPerSecond, lastTick } = this.recording;
    const seconds = Math.min(now - (this.drawnAt ?? now), LONGEST_FRAME);
    this.drawnAt = now;
    this.tick += seconds * ticksPerSecond * Number(byId("speed").value);
    if (this.tick >= lastTick) this.stepTo(lastTick);
    else this.redraw();
  }

  draw() {
    const { painter, scene, selected } = this;
    const moment = this.recording.at(this.tick);
    painter.clear();
    if (painter.size.includes(0)) return; // The notebook has hidden it.
    scene.camera.resize(painter.size);
    if (this.following && moment.isThere(selected)) scene.camera.center = moment.position(selected);
    const acts = selected >= 0 && moment.isAlive(selected);
    const reasons = acts ? scene.explain(moment, selected) : null;
    this.spots = scene.draw(moment, reasons);
    drawTags(painter, moment, this.spots, this);
    this.timeline.draw(this.tick, selected);
    this.panel.show(moment, selected, reasons?.facts() ?? [], this.story);
  }
}

const player = new Player(await Recording.unpack(JSON.parse(byId("recording").textContent)));
bindButtons(player);
bindKeys(player);
bindPointer(player);
