// Tooltips, zoom and search for a timeline. The picture is complete without this script.
// Its <metadata> holds JSON, with times in nanoseconds from the left edge of the plot:
//   left, width, offset, length   the plot's place, and its start and length in time
//   classes   [name, colour, wants light ink]
//   names     [name, class, events, total time]
//   lanes     name; box [top, height, first row, row pitch, bar height];
//             events, four numbers each: start less the previous start, length, name, row
//   total     the number of events; those not in `lanes` are only in the merged columns
(() => {
  "use strict";
  const SVG = "http://www.w3.org/2000/svg", HTML = "http://www.w3.org/1999/xhtml";
  const INK = "#1c2430", SOFT_INK = "#5a6575", AXIS = "#8d96a3", RULE = "#dde1e7", LINK = "#0072b2";
  const UNITS = [["s", 1e9], ["ms", 1e6], ["\u00b5s", 1e3], ["ns", 1]];

  const unitOf = (ns) => UNITS.find(([, size]) => ns >= size) || UNITS[3];
  const grouped = (value, places) =>
    value.toLocaleString("en", { minimumFractionDigits: places, maximumFractionDigits: places });
  function duration(ns, digits = 4) {
    const [unit, size] = unitOf(Math.abs(ns));
    return `${+(ns / size).toPrecision(digits)} ${unit}`;
  }

  function add(parent, name, attributes = {}, text = "") {
    const element = document.createElementNS(name === "input" ? HTML : SVG, name);
    for (const key in attributes) element.setAttribute(key, attributes[key]);
    element.textContent = text;
    return parent.appendChild(element);
  }

  const ruler = document.createElementNS(HTML, "canvas").getContext("2d");
  function fitted(text, room) {
    let length = Math.min(text.length, Math.ceil(room / 2.5));
    const cut = () => (length < text.length ? text.slice(0, length) + "\u2026" : text);
    while (length && ruler.measureText(cut()).width > room) length = Math.floor(length * 0.92);
    return length > 2 || length === text.length ? cut() : "";
  }

  function unpack(lane, names) {
    const events = [];
    for (let i = 0, start = 0; i < lane.events.length; i += 4) {
      const [step, length, name, row] = lane.events.slice(i, i + 4);
      start += step;
      names[name].listed++;
      events.push({ start, length, name: names[name], row });
    }
    const [top, height, firstRow, pitch, bar] = lane.box;
    return { name: lane.name, top, height, firstRow, pitch, bar, events };
  }

  class Timeline {
    constructor(svg) {
      const data = JSON.parse(svg.querySelector("metadata").textContent);
      Object.assign(this, data, { svg, from: 0, to: data.length, searching: false, matchingClasses: [] });
      this.names = data.names.map(([text, rank, count, ns]) => ({ text, rank, count, ns, listed: 0 }));
      this.lanes = data.lanes.map((lane) => unpack(lane, this.names));
      const allOf = (field) => this.names.reduce((sum, name) => sum + name[field], 0) === this.total;
      this.complete = allOf("listed");
      this.allNamed = allOf("count");
      const last = this.lanes[this.lanes.length - 1];
      this.top = this.lanes[0].top;
      this.bottom = last.top + last.height;
      this.size = svg.viewBox.baseVal;
      for (const part of ["axis", "events", "bars", "merged", "labels"])
        this[part] = svg.querySelector("." + part);
      this.addLayers();
      this.addControls();
      this.listen();
    }

    addLayers() {
      const { svg, left, top, width } = this, height = this.bottom - top;
      this.liveAxis = svg.insertBefore(add(svg, "g", { class: "live-axis" }), this.axis);
      // A nested svg clips without needing an id.
      const box = { x: left, y: top, width, height, viewBox: `${left} ${top} ${width} ${height}` };
      const clip = add(this.events, "svg", box);
      clip.style.cssText = `width:${width}px;height:${height}px;max-width:none;overflow:hidden`;
      this.stretched = add(clip, "g");
      this.stretched.append(this.bars, this.merged);
      this.live = add(clip, "g", { class: "live" });
      this.labels.setAttribute("pointer-events", "none");
      this.overlay = add(svg, "g", { "pointer-events": "none" });
      this.tip = add(svg, "g", { class: "tip", "pointer-events": "none" });
    }

    // They show only while in use, so that a print or a screenshot has none.
    addControls() {
      const y = this.top - 4, right = this.left + this.width;
      this.controls = this.svg.insertBefore(add(this.svg, "g", { opacity: 0 }), this.overlay);
      const holder = add(this.controls, "foreignObject", { x: right - 150, y: y - 19, width: 150, height: 21 });
      this.input = add(holder, "input", { type: "search", placeholder: "Search (regex)", "aria-label": "Search" });
      this.input.style.cssText = `display:block;box-sizing:border-box;width:150px;height:20px;margin:0;
        padding:0 5px;font:11px sans-serif;color:${INK};background:#fff;border:1px solid ${AXIS};border-radius:3px`;
      const text = { y, "font-size": 11 };
      this.found = add(this.controls, "text", { ...text, class: "found", x: right - 158, "text-anchor": "end" });
      this.reset = add(this.controls, "text", { ...text, class: "reset", x: this.left, fill: LINK, cursor: "pointer" });
      this.showControls();
    }

    showControls() {
      const zoomed = this.to - this.from < this.length;
      const hint = this.width > 600 && !this.searching ? "Click or drag to zoom" : "";
      this.reset.textContent = zoomed ? "Reset zoom" : hint;
      this.reset.setAttribute("fill", zoomed ? LINK : SOFT_INK);
      const used = this.hovered || zoomed || this.searching || document.activeElement === this.input;
      this.controls.setAttribute("opacity", used ? 1 : 0);
    }

    listen() {
      const on = (target, type, action) => target.addEventListener(type, action);
      on(this.svg, "pointerenter", () => this.setHovered(true));
      on(this.svg, "pointerleave", () => this.setHovered(false));
      on(this.svg, "pointerdown", (event) => this.press(event));
      on(this.svg, "pointermove", (event) => this.move(event));
      on(this.svg, "pointerup", (event) => this.release(event));
      on(this.reset, "click", () => this.zoom(0, this.length));
      on(this.input, "input", () => this.search());
      on(this.input, "focus", () => this.showControls());
      on(this.input, "blur", () => this.showControls());
      on(document, "keydown", (event) => this.key(event));
      this.svg.querySelectorAll(".legend > g").forEach((entry, rank) => {
        entry.style.cursor = "pointer";
        on(entry, "click", () => this.searchClass(rank));
      });
    }

    setHovered(hovered) {
      this.hovered = hovered;
      this.tip.replaceChildren();
      this.overlay.replaceChildren();
      this.showControls();
    }

    key(event) {
      const alone = document.documentElement === this.svg;
      if (!alone && !this.hovered && event.target !== this.input) return;
      if (event.key === "Escape") {
        this.input.value = "";
        this.search();
        this.zoom(0, this.length);
      } else if (alone && event.key === "f" && (event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        this.input.focus();
      }
    }

    x(time) { return this.left + ((time - this.from) / (this.to - this.from)) * this.width; }
    time(x) { return this.from + ((x - this.left) / this.width) * (this.to - this.from); }

    place(event) {
      const matrix = this.svg.getScreenCTM().inverse();
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix);
      const across = Math.min(Math.max(x, this.left), this.left + this.width);
      const lane = this.lanes.find(({ top, height }) => y >= top && y < top + height);
      return { x: across, y, lane: across === x ? lane : undefined };
    }

    // The event under the pointer, or else the nearest within two pixels.
    eventAt({ x, y, lane }) {
      const row = Math.floor((y - lane.firstRow) / lane.pitch);
      let best, least = 2;
      for (const event of lane.events) {
        if (event.row !== row) continue;
        const gap = Math.max(this.x(event.start) - x, x - this.x(event.start + event.length), 0);
        const away = gap - (event.name.matches ? 2 : 0);
        if (away <= least) [best, least] = [event, away];
      }
      return best;
    }

    press(event) {
      const place = this.place(event);
      if (!place.lane || event.button) return;
      event.preventDefault();
      this.svg.setPointerCapture(event.pointerId);
      this.pressed = place;
    }

    move(event) {
      const place = this.place(event);
      this.setHovered(true);
      if (this.pressed) {
        const x = Math.min(place.x, this.pressed.x), width = Math.abs(place.x - this.pressed.x);
        add(this.overlay, "rect", { x, y: this.top, width, height: this.bottom - this.top, fill: LINK, opacity: 0.2 });
        this.showTip(place, [duration(this.time(x + width) - this.time(x))]);
      } else if (place.lane) {
        this.describe(place, event.target);
      }
    }

    release(event) {
      const { pressed } = this, place = this.place(event);
      this.pressed = undefined;
      if (!pressed) return;
      const times = [this.time(pressed.x), this.time(place.x)].sort((a, b) => a - b);
      const hit = this.eventAt(pressed), eighth = (this.to - this.from) / 8;
      if (Math.abs(place.x - pressed.x) > 3) this.zoom(...times);
      else if (hit && hit.length) this.zoom(hit.start - hit.length / 50, hit.start + hit.length * 1.02);
      else this.zoom(times[0] - eighth, times[0] + eighth);
    }

    describe(place, target) {
      const { lane } = place, event = this.eventAt(place);
      if (event) {
        const { name, start, length, row } = event, x = Math.max(this.x(start), this.left);
        const width = Math.max(Math.min(this.x(start + length), this.left + this.width) - x, 1);
        const y = lane.firstRow + row * lane.pitch;
        add(this.overlay, "rect", { x, y, width, height: lane.bar, fill: "none", stroke: INK });
        this.showTip(place, [
          name.text,
          `${duration(length)}, from ${duration(this.offset + start, 9)} on ${lane.name}`,
          `class ${this.classes[name.rank][0]}; ${grouped(name.count, 0)} of this name take ${duration(name.ns)}`,
        ]);
      } else if (target.parentNode === this.merged || target.parentNode === this.bars) {
        const seconds = (time) => `${+((this.offset + time) / 1e9).toFixed(9)}s`;
        this.showTip(place, [
          this.classes[target.dataset.class][0],
          `merged events near ${duration(this.offset + this.time(place.x), 6)} on ${lane.name}`,
          `to see each, zoom and redraw: --from ${seconds(this.from)} --to ${seconds(this.to)}`,
        ]);
      }
    }

    showTip({ x, y }, [title, ...facts]) {
      const box = add(this.tip, "rect", { rx: 3, fill: "#fff", stroke: AXIS });
      const perLine = Math.min(90, Math.floor(this.size.width / 8));
      const lines = (title.match(new RegExp(`[^]{1,${perLine}}`, "gu")) || []).slice(0, 4);
      const texts = [...lines, ...facts].map((line, i) =>
        add(this.tip, "text", { x: 7, y: 16 + 15 * i, fill: i < lines.length ? INK : SOFT_INK }, line));
      const width = Math.max(...texts.map((text) => text.getComputedTextLength())) + 14;
      const height = 15 * texts.length + 9;
      box.setAttribute("width", width);
      box.setAttribute("height", height);
      const left = Math.max(Math.min(x + 12, this.size.width - width - 2), 1);
      const top = y + 18 + height < this.size.height ? y + 18 : Math.max(y - 12 - height, 1);
      this.tip.setAttribute("transform", `translate(${left} ${top})`);
    }

    zoom(from, to) {
      const least = Math.min(10, this.length);
      this.from = Math.min(Math.max(from, 0), this.length - least);
      this.to = Math.min(Math.max(to, this.from + least), this.length);
      this.setHovered(this.hovered);
      this.draw();
    }

    searchClass(rank) {
      const legend = this.svg.querySelectorAll(".legend > g");
      if (!legend[rank].querySelector("path")) return;
      const query = `^${this.classes[rank][0].replace(/[^\w\s]/g, "\\$&")}$`;
      this.input.value = this.input.value === query ? "" : query;
      this.search();
    }

    search() {
      const query = this.input.value;
      let test;
      try {
        const pattern = new RegExp(query, "i");
        test = (text) => pattern.test(text);
      } catch {
        test = (text) => text.toLowerCase().includes(query.toLowerCase());
      }
      this.searching = query !== "";
      let count = 0, ns = 0;
      for (const name of this.names) {
        name.matches = this.searching && (test(name.text) || test(this.classes[name.rank][0]));
        if (name.matches) [count, ns] = [count + name.count, ns + name.ns];
      }
      const verdict = `${grouped(count, 0)} ${count === 1 ? "match" : "matches"}, ${duration(ns)}`;
      this.found.textContent = this.searching ? (this.allNamed ? "" : "at least ") + verdict : "";
      this.matchingClasses = this.allNamed ? [] : [...this.classes.keys()].filter((rank) => test(this.classes[rank][0]));
      this.showControls();
      this.draw();
    }

    draw() {
      const stretch = this.length / (this.to - this.from), zoomed = stretch > 1;
      const show = (element, shown) => (element.style.display = shown ? "" : "none");
      show(this.axis, !zoomed);
      show(this.labels, !zoomed && !this.searching);
      show(this.stretched, !zoomed || !this.complete);
      this.stretched.setAttribute("transform", `translate(${this.x(0) - this.left * stretch}) scale(${stretch} 1)`);
      const unlisted = this.names.filter((name) => name.matches && name.listed < name.count);
      const bright = new Set([...unlisted.map((name) => name.rank), ...this.matchingClasses].map(String));
      for (const path of this.stretched.querySelectorAll("path"))
        path.setAttribute("opacity", this.searching && !bright.has(path.dataset.class) ? 0.15 : 1);
      this.live.replaceChildren();
      this.liveAxis.replaceChildren();
      if (zoomed) this.drawAxis();
      if (zoomed && this.searching) this.drawEvents((name) => !name.matches, 0.5, 0.15);
      if (this.searching) this.drawEvents((name) => name.matches, 1.5, 1);
      else if (zoomed) this.drawEvents(() => true, 0.5, 1);
    }

    drawEvents(wanted, leastWidth, opacity) {
      const shapes = add(this.live, "g", { opacity }), paths = new Map();
      const labels = add(this.live, "g", { "font-size": 10, stroke: "none", "pointer-events": "none" });
      ruler.font = `10px ${this.svg.getAttribute("font-family")}`;
      for (const lane of this.lanes) {
        for (const { start, length, name, row } of lane.events) {
          if (start > this.to || start + length < this.from || !wanted(name)) continue;
          const x = Math.max(this.x(start), this.left), y = lane.firstRow + row * lane.pitch;
          const whole = Math.min(this.x(start + length), this.left + this.width) - x;
          const width = Math.max(whole - (whole > 4 ? 0.5 : 0), leastWidth).toFixed(2);
          paths.set(name.rank, `${paths.get(name.rank) || ""}M${x.toFixed(2)} ${y}h${width}v${lane.bar}h-${width}z`);
          if (whole < 30 || lane.bar <= 10 || opacity < 1) continue;
          const fill = this.classes[name.rank][2] ? "#fff" : INK;
          add(labels, "text", { x: x + 3, y: y + lane.bar / 2 + 3.5, fill }, fitted(name.text.replace(/^void /, ""), whole - 6));
        }
      }
      for (const [rank, d] of [...paths].sort(([a], [b]) => a - b))
        add(shapes, "path", { d, fill: this.classes[rank][1] });
    }

    drawAxis() {
      const from = this.offset + this.from, to = this.offset + this.to, y = this.bottom + 2.5;
      const [unit, size] = unitOf(to / 2), least = Math.max(((to - from) * 100) / this.width, 1);
      const decade = 10 ** Math.floor(Math.log10(least));
      const step = decade * [1, 2, 5, 10].find((lead) => lead * decade >= least);
      const places = Math.max(Math.ceil(Math.log10(size / step) - 1e-9), 0);
      const centred = { "text-anchor": "middle" };
      for (let i = 0, first = Math.ceil(from / step); i < 300 && (first + i) * step <= to; i++) {
        const time = (first + i) * step, x = Math.floor(this.x(time - this.offset)) + 0.5;
        add(this.liveAxis, "path", { d: `M${x} ${this.top}V${y + 4}`, stroke: RULE });
        add(this.liveAxis, "text", { ...centred, x, y: y + 17, "font-size": 11, fill: SOFT_INK }, grouped(time / size, places));
      }
      add(this.liveAxis, "path", { d: `M${this.left} ${y}h${this.width}`, stroke: AXIS });
      add(this.liveAxis, "text", { ...centred, x: this.left + this.width / 2, y: y + 35, fill: INK }, `Time (${unit})`);
    }
  }

  // Each picture on a page brings a copy of this script, and the first to see one takes it.
  for (const svg of document.querySelectorAll("svg.flopkit-timeline:not([data-live])")) {
    svg.setAttribute("data-live", "");
    new Timeline(svg);
  }
})();
