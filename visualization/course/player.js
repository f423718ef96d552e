// Leads a student through course.html. The address holds the place: lesson, stage and setting.
// The device holds the student's own work, so that a copied address passes none of it on.
//
// `view(lesson, setting, which)` promises the HTML for "preview", "result" or a step's number, or
// nothing past the end of a recording. `part` is where the address keeps it: "search" or "hash".
function startCourse(root, view, part) {
  const PAUSE = 600; // milliseconds between steps of Play
  const all = (selector, within = root) => [...within.querySelectorAll(selector)];
  const one = (selector, within = root) => within.querySelector(selector);
  let state, article, step, playing;
  let turn = 0; // goes up whenever a picture that is still on its way is no longer wanted

  // A lesson's guess, the settings that have been run, and whether it is done.
  function work(lesson, changes) {
    const key = `elicit-weigh ${lesson.dataset.lesson} ${one("h1", lesson).textContent}`;
    const merged = (kept) => ({ guess: "", ran: [], done: false, ...kept, ...changes });
    try {
      lesson.work = merged(JSON.parse(localStorage.getItem(key)));
      if (changes) localStorage.setItem(key, JSON.stringify(lesson.work));
    } catch {
      lesson.work = merged(lesson.work); // a sandbox has no storage, so it lasts until a reload
    }
    return lesson.work;
  }

  function read() {
    const address = location[part] || location.search || location.hash;
    const given = Object.fromEntries(new URLSearchParams(address.slice(1).replace(/[.,;)]+$/, "")));
    const name = given.lesson?.toLowerCase();
    article = all("article").find((lesson) => lesson.dataset.lesson === name);
    const settings = article ? all("[data-setting]", article).map((b) => b.dataset.setting) : [];
    const { guess, ran } = article ? work(article) : {};
    const stage = guess && ["run", "why"].includes(given.stage) ? given.stage : "predict";
    const setting = settings.includes(given.setting) ? given.setting : "1";
    state = { lesson: name, stage, setting, guess, ran: stage === "why" ? settings : ran };
  }

  function go(query, method = "pushState") {
    const mark = part === "hash" ? "#" : "?";
    history[method](null, "", location.href.split(mark)[0] + mark + query); // whole, for a frame's sake
  }

  function write(changes, method) {
    const { lesson, stage, setting } = { ...state, ...changes };
    go(new URLSearchParams({ lesson, stage, setting }), method);
  }

  function open() {
    read();
    stop();
    root.classList.toggle("in-lesson", Boolean(article));
    one(".contents").hidden = Boolean(article);
    one("[data-unknown]").hidden = !state.lesson;
    one(".trouble").hidden = true;
    for (const lesson of all("article")) lesson.hidden = lesson !== article;
    if (article) showStage();
    for (const mark of all("[data-done]")) {
      mark.hidden = !work(all("article").find((lesson) => lesson.dataset.lesson === mark.dataset.done)).done;
    }
    const heading = one("h1", article || root);
    document.title = heading.textContent;
    heading.focus({ preventScroll: true });
    root.scrollIntoView();
  }

  function showStage() {
    article.dataset.at = state.stage;
    if (state.stage === "why") work(article, { done: true });
    one("[data-do=forget]", article).hidden = !state.guess;
    for (const piece of all("[data-in]", article)) piece.hidden = !piece.dataset.in.includes(state.stage);
    one(".spoiler", article).open = true; // it is closed for readers who have no scripts
    const form = one("form", article);
    form.reset();
    form.elements.guess.value = state.guess;
    one("fieldset", form).disabled = Boolean(state.guess);
    const words = one("textarea", form) ? state.guess : one(":checked + span", form)?.textContent;
    one("[data-guess]", article).textContent = words || "(no prediction)";
    for (const praise of all("[data-if-right]", article)) praise.hidden = state.guess !== article.dataset.right;
    showResults();
    if (state.stage === "predict") fill(one("[data-preview]", article), "1", "preview");
    if (state.stage === "run") showSetting();
  }

  function showResults() {
    const reached = { predict: true, run: state.guess, why: state.ran.length };
    for (const button of all("[data-stage]", article)) {
      button.disabled = !reached[button.dataset.stage];
      button.setAttribute("aria-current", button.dataset.stage === state.stage && "step");
    }
    for (const rows of all("[data-result]", article)) {
      const waiting = rows.previousElementSibling, button = one("button", waiting);
      const ran = state.ran.includes(rows.dataset.result);
      const show = () => {
        waiting.hidden = !rows.hidden && rows.innerHTML !== "";
        button.textContent = rows.hidden ? "Run" : "Running…";
      };
      rows.hidden = !ran;
      show();
      if (ran) fill(rows, rows.dataset.result, "result").then(show);
    }
  }

  function showSetting() {
    for (const button of all("[data-setting]", article)) {
      const chosen = button.dataset.setting === state.setting;
      button.setAttribute("aria-pressed", chosen);
      if (chosen && button.dataset.lab) one("[data-to-lab]", article).href = button.dataset.lab;
    }
    showStep(0);
  }

  async function fill(element, setting, which) {
    element.asked ||= ask(setting, which);
    const html = await element.asked;
    if (html) element.innerHTML = html;
    else element.asked = null;
  }

  async function ask(setting, which) {
    try {
      return await view(state.lesson, Number(setting), which);
    } catch (error) {
      Object.assign(one(".trouble"), { hidden: false, textContent: error.message });
    }
  }

  // Whether there is more to play. The next step is asked for only once this one is drawn.
  async function showStep(number) {
    const mine = turn, frame = one("[data-frame]", article);
    step = number;
    const html = await ask(state.setting, number);
    if (mine !== turn) return false;
    one("[data-ended]", article).hidden = Boolean(html) || !one(".trouble").hidden;
    if (!html) return false;
    frame.innerHTML = html;
    frame.dataset.step = number;
    return one(".told", frame).dataset.pause === "0";
  }

  async function play() {
    const mine = turn;
    playing = true;
    one("[data-do=play]", article).textContent = "Pause";
    while (mine === turn && (await showStep(step + 1))) {
      await new Promise((resume) => setTimeout(resume, PAUSE));
    }
    if (mine === turn) stop();
  }

  function stop() {
    turn += 1;
    playing = false;
    if (article) step = Number(one("[data-frame]", article).dataset.step || 0);
    for (const button of all("[data-do=play]")) button.textContent = "Play";
  }

  function choose(setting) {
    const changed = setting !== state.setting;
    write({ setting }, "replaceState");
    read();
    showResults();
    if (changed) actions.reset();
  }

  function run(setting) {
    work(article, { ran: [...new Set([...state.ran, setting])] });
    choose(setting);
    one(".outcome", article).scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  function explain(term) {
    for (const entry of all("[data-means]")) entry.hidden = term && entry.dataset.means !== term;
    one("dialog [data-term]").hidden = !term;
    if (!one("dialog").open) one("dialog").showModal();
  }

  // A sandbox may forbid sending forms, so the buttons do the work themselves.
  function commit() {
    const form = one("form", article);
    if (!form.reportValidity()) return;
    work(article, { guess: form.elements.guess.value });
    write({ stage: "run" });
    open();
  }

  function forget() {
    work(article, { guess: "", ran: [], done: false });
    write({ stage: "predict", setting: "1" }, "replaceState");
    open();
  }

  const actions = {
    commit,
    forget,
    close: () => one("dialog").close(),
    step: () => (playing ? stop() : showStep(step + 1)),
    play: () => (playing ? stop() : play()),
    reset: () => (stop(), showSetting()),
    run: () => run(state.setting),
  };

  root.addEventListener("click", (event) => {
    if (event.target === one("dialog")) return one("dialog").close(); // a tap beside it
    const target = event.target.closest("button, a[data-go], a[data-term]");
    if (!target || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const data = target.dataset;
    if ("term" in data) explain(data.term);
    else if (data.do) actions[data.do]();
    else if (data.setting) choose(data.setting);
    else if (data.run) run(data.run);
    else if (data.stage && data.stage !== state.stage) {
      write({ stage: data.stage });
      open();
    } else if ("go" in data) {
      go(target.getAttribute("href").slice(1));
      open();
    }
  });

  addEventListener("popstate", open);
  open();
  return () => (stop(), removeEventListener("popstate", open));
}
