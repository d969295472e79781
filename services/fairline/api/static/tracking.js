// Replays a possession on the court that the page has drawn.

const FRAMES_A_SECOND = 2;
const NARROW = matchMedia("(width <= 44rem)");

function initials(name) {
  const words = name.split(" ");
  const last = words.at(-1);
  return /^\d+$/.test(last) ? last.slice(-2) : words.slice(0, 2).map(([first]) => first).join("");
}

function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element?.setAttribute(name, value);
}

class PossessionReplay extends HTMLElement {
  connectedCallback() {
    Object.assign(this, JSON.parse(this.dataset.replay));
    this.slider = this.querySelector("input");
    this.button = this.querySelector("button");
    this.slider.oninput = () => {
      this.pause();
      this.draw(this.slider.valueAsNumber);
    };
    this.button.onclick = () => (this.playing ? this.pause() : this.play());
    this.draw(0);
    const row = document.querySelector(".possessions [aria-current]");
    const list = row.closest(".scroll");
    list.scrollTop = row.offsetTop - list.clientHeight / 2;
  }

  disconnectedCallback() {
    this.pause();
  }

  play() {
    const last = this.frames.length - 1;
    const from = this.position < last ? this.position : 0;
    let began;
    const step = (now) => {
      began ??= now;
      this.draw(Math.min(from + ((now - began) / 1000) * FRAMES_A_SECOND, last));
      if (this.position < last) this.playing = requestAnimationFrame(step);
      else this.pause();
    };
    this.playing = requestAnimationFrame(step);
    this.button.textContent = "Pause";
  }

  pause() {
    cancelAnimationFrame(this.playing);
    this.playing = undefined;
    this.button.textContent = "Play";
  }

  // `position` may lie between frames. Nobody glides across a whistle or a gap.
  draw(position) {
    this.position = position;
    const frame = this.frames[Math.floor(position)];
    const following = this.frames[Math.ceil(position)];
    const next = following.resumed ? frame : following;
    const between = (from, to) => from.map((value, axis) => value + (to[axis] - value) * (position % 1));

    const places = {};
    for (const role of ["attacker", "defender"]) {
      places[role] = frame[`${role}s`].map((place, n) => between(place, next[`${role}s`][n]));
      this.querySelectorAll(`.court .${role}`).forEach((marker, n) => {
        const name = this.players[frame[`${role}_ids`][n]];
        set(marker, { transform: `translate(${places[role][n]})` });
        marker.classList.toggle("carrying", role === "attacker" && n === frame.carrier);
        marker.querySelector("title").textContent = name;
        marker.querySelector("text").textContent = initials(name);
      });
    }
    this.querySelectorAll(".court .matchup").forEach((line, n) => {
      const [x1, y1] = places.defender[n];
      const [x2, y2] = frame.guarding ? places.attacker[frame.guarding[n]] : [x1, y1];
      // Matchups are fitted on half-court play, and are a guess until the ball gets there.
      set(line, { x1, y1, x2, y2, opacity: frame.ball[0] > 47 ? 0.25 : 1 });
    });
    const [cx, cy, height] = between(frame.ball, next.ball);
    set(this.querySelector(".court .ball"), { cx, cy, r: 0.65 + Math.max(height, 0) / 25 });
    // A phone has room for only half of the court, so its view follows the ball.
    const left = Math.min(Math.max(cx - 38, -2), 42);
    set(this.querySelector(".court"), { viewBox: NARROW.matches ? `${left} -2 54 54` : "-2 -2 98 54" });

    const x = `${(100 * position) / (this.frames.length - 1 || 1)}%`;
    set(this.querySelector(".cursor"), { x1: x, x2: x });
    this.slider.value = position;
    this.tell(frame);
  }

  tell(frame) {
    const isDecided = frame.shot_clock === null;
    const readings = {
      clock: clock(frame.game_clock),
      shotClock: frame.shot_clock?.toFixed(1),
      value: frame.value?.toFixed(2),
      carrier: isDecided ? undefined : (this.players[frame.attacker_ids[frame.carrier]] ?? "In the air"),
    };
    for (const reading of this.querySelectorAll("[data-shows]")) {
      reading.textContent = readings[reading.dataset.shows] ?? "–";
    }
    set(this.slider, { "aria-valuetext": Object.values(readings).filter(Boolean).join(", ") });
  }
}

customElements.define("possession-replay", PossessionReplay);
