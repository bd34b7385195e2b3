// The buttons, the keys and the address, which all move the one current step.

/** In events a second. */
const SPEEDS = [0.5, 1, 2, 4, 8, 16, 64, 256, 1024];
/** Browsers refuse to change the address too often, so it waits so many milliseconds while playing. */
const ADDRESS_DELAY = 400;

function startPlayer() {
  const slider = byId("slider", HTMLInputElement);
  const speed = byId("speed", HTMLSelectElement);
  const hide = byId("hide", HTMLInputElement);
  const playButton = byId("play", HTMLButtonElement);
  const caption = byId("caption", HTMLElement);
  let step = 0;
  /** While it plays: the animation frame that it waits for. */
  let frame = 0;
  let addressTime = -Infinity;

  const wordsAt = (/** @type {number} */ at) => {
    if (at === 0) return recording.opening;
    const { tick, words } = recording.events[at - 1];
    const unit = recording.unit[0].toUpperCase() + recording.unit.slice(1);
    return `${unit} ${tick}: ${words}.${at === lastStep ? ` ${recording.closing}` : ""}`;
  };

  /** @param {number} wanted */
  function show(wanted) {
    step = Math.max(0, Math.min(lastStep, wanted));
    caption.textContent = wordsAt(step);
    byId("earlier", HTMLElement).textContent = step > 0 ? wordsAt(step - 1) : "\u00a0";
    byId("position", HTMLElement).textContent = `${step} / ${lastStep}`;
    slider.value = String(step);
    for (const view of views) view(step);
    if (frame === 0 || performance.now() - addressTime > ADDRESS_DELAY) rememberStep();
  }

  function rememberStep() {
    addressTime = performance.now();
    // A page that is embedded in a notebook has no address of its own.
    if (location.protocol !== "about:" && stepInAddress() !== step) location.replace(`#step=${step}`);
  }

  function pause() {
    cancelAnimationFrame(frame);
    frame = 0;
    playButton.textContent = "Play";
    caption.setAttribute("aria-live", "polite");
  }

  /** @param {number} wanted */
  function goTo(wanted) {
    pause();
    show(wanted);
  }

  function playOrPause() {
    if (frame !== 0) return goTo(step);
    if (step === lastStep) show(0);
    playButton.textContent = "Pause";
    caption.setAttribute("aria-live", "off");
    let [owed, before] = [1, performance.now()];
    const advance = () => {
      const now = performance.now();
      owed += (Math.min(now - before, 250) / 1000) * Number(speed.value);
      before = now;
      frame = requestAnimationFrame(advance);
      if (owed >= 1) show(step + Math.floor(owed));
      owed %= 1;
      if (step === lastStep) goTo(step);
    };
    advance();
  }

  /** @param {number} change */
  function changeSpeed(change) {
    speed.selectedIndex = Math.max(0, Math.min(SPEEDS.length - 1, speed.selectedIndex + change));
    const glide = Number(speed.value) > 16 ? 0 : Math.min(0.4, 0.8 / Number(speed.value));
    document.body.style.setProperty("--glide", `${glide}s`);
  }

  function hideTheFuture(/** @type {boolean} */ isHidden) {
    hide.checked = isHidden;
    document.body.classList.toggle("hidden-future", isHidden);
  }

  const jump = Math.max(5, Math.round(lastStep / 10));
  /** @type {Record<string, () => void>} */
  const keys = {
    " ": playOrPause,
    ArrowLeft: () => goTo(step - 1),
    ArrowRight: () => goTo(step + 1),
    PageUp: () => goTo(step - jump),
    PageDown: () => goTo(step + jump),
    Home: () => goTo(0),
    End: () => goTo(lastStep),
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
    "-": () => changeSpeed(-1),
    h: () => hideTheFuture(!hide.checked),
    H: () => hideTheFuture(!hide.checked),
  };
  document.addEventListener("keydown", (press) => {
    // Space still presses a control that was reached by keyboard.
    const target = press.target instanceof Element ? press.target : document.body;
    const isForAControl = press.key === " " && target.matches("button, select, [type=checkbox]");
    if (press.ctrlKey || press.metaKey || press.altKey || isForAControl || !Object.hasOwn(keys, press.key)) return;
    press.preventDefault();
    keys[press.key]();
  });
  const buttons = { first: "Home", back: "ArrowLeft", earlier: "ArrowLeft", play: " ", forward: "ArrowRight", last: "End" };
  for (const [id, key] of Object.entries(buttons)) byId(id, HTMLElement).addEventListener("click", keys[key]);
  slider.addEventListener("input", () => goTo(Number(slider.value)));
  speed.addEventListener("change", () => changeSpeed(0));
  hide.addEventListener("change", () => hideTheFuture(hide.checked));
  addEventListener("resize", () => show(step));
  addEventListener("hashchange", () => {
    if (frame === 0 && stepInAddress() !== step) goTo(stepInAddress());
  });

  document.title = recording.title;
  byId("title", HTMLElement).textContent = recording.title;
  slider.max = String(lastStep);
  speed.append(...SPEEDS.map((rate) => new Option(`${rate} a second`, String(rate))));
  // A long run begins faster, so that it takes a few minutes at most.
  changeSpeed(Math.max(1, SPEEDS.findIndex((rate) => lastStep / rate <= 200)));
  const views = [setUpNetwork(goTo, () => step), setUpTally(goTo), setUpTimeline(goTo)];
  goTo(stepInAddress());
  // The count's words take their room only now, which changes the size of the diagram.
  requestAnimationFrame(() => show(step));
}

function stepInAddress() {
  return Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? 0);
}

startPlayer();
