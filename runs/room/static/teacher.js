import { $, Refusal, request, say, sleep } from "./shared.js";

const NO_ANSWER = "The room did not answer. Try again.";
const DOUBLE_PRESS = 700; // milliseconds

let shown = { parts: {} };
let lastPress = 0;
let tabbing = false; // whether the focus is where the teacher put it with the Tab key

/** The address bar is on the projector too, so the secret leaves it at once. */
function takeSecret() {
  if (location.hash) sessionStorage.secret = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
}

function ask(path, body) {
  const headers = { "Room-Secret": sessionStorage.secret ?? "" };
  const options = body === undefined ? { headers } : { headers, body, method: "POST" };
  return request(`teacher/${path}`, path === "view" ? 5 : 60, options);
}

/** Only parts that changed are redrawn, so an open menu stays open. */
function show(view) {
  if (view.code === shown.code && view.version < shown.version) return; // overtaken on the way
  for (const [id, html] of Object.entries(view.parts)) {
    if (html === shown.parts[id]) continue;
    const menus = [...$(id).querySelectorAll("select")];
    $(id).innerHTML = html;
    for (const menu of menus) choose(menu.id, menu.value);
  }
  shown = view;
  $("bar").hidden = false;
}

function choose(id, value) {
  if ($(id)?.querySelector(`[value="${value}"]`)) $(id).value = value;
}

async function follow() {
  for (;;) {
    try {
      show(await (await ask("view")).json());
      if (!$("offline").hidden) reconnected();
    } catch (error) {
      $("offline").hidden = error instanceof Refusal;
      if (error instanceof Refusal) {
        shown = { parts: {} };
        $("screen").textContent = error.message;
        $("bar").hidden = true;
      }
    }
    await sleep(300);
  }
}

function reconnected() {
  $("offline").hidden = true;
  for (const id of ["notice", "loaded"]) if ($(id).textContent === NO_ANSWER) say(id, "");
}

/** Say so if it fails. */
async function attempt(work, report = "notice") {
  say(report, "");
  try {
    await work();
  } catch (error) {
    say(report, error instanceof Refusal ? error.message : NO_ANSWER);
  }
}

async function act(button) {
  const { act: name, confirm: doubt } = button.dataset;
  if (doubt && !confirm(doubt)) return;
  const value = button.value || $(name)?.value;
  show(await (await ask("act", JSON.stringify({ name, value, step: shown.step }))).json());
}

async function download(name) {
  const href = URL.createObjectURL(await (await ask(`files/${name}`)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

async function openLab() {
  const tab = window.open(); // now, while the click still counts as permission
  if (!tab) throw new Refusal("Allow this page to open a new tab, and try again.");
  tab.document.body.textContent = "Starting the lab…";
  try {
    tab.location = await (await ask(`lab?from=${location.hostname}`, "")).json();
  } catch (error) {
    tab.close();
    throw error;
  }
}

async function loadQuestions(input) {
  const [file] = input.files;
  input.value = ""; // so that a mended file can be picked again
  const outcome = await (await ask(`questions?name=${encodeURIComponent(file.name)}`, file)).json();
  show(await (await ask("view")).json());
  choose("ask", "own");
  say("loaded", outcome);
}

addEventListener("click", ({ target, detail }) => {
  if (detail > 1) return; // a double click must not reveal two things
  if (target.dataset.open) $(target.dataset.open).showModal();
  if (target.dataset.act) attempt(() => act(target));
  if (target.dataset.file) attempt(() => download(target.dataset.file), "loaded");
  if (target.id === "lab") attempt(openLab);
});

// Presentation clickers send Page Down or the right arrow.
addEventListener("keydown", (event) => {
  if (event.key === "Tab") tabbing = true;
  const onward = [" ", "ArrowRight", "PageDown"].includes(event.key);
  const elsewhere = event.key === " " && tabbing && event.target.matches("button, select");
  if (!onward || elsewhere || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  event.target.blur(); // or the key would also press whatever was clicked last
  if (event.repeat || Math.abs(Date.now() - lastPress) < DOUBLE_PRESS) return;
  lastPress = Date.now();
  document.querySelector("button.main")?.click();
});
addEventListener("pointerdown", () => (tabbing = false));

$("own").addEventListener("change", ({ target }) => attempt(() => loadQuestions(target), "loaded"));
addEventListener("hashchange", takeSecret);
takeSecret();
follow();
