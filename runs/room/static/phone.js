import { $, Refusal, request, say, sleep } from "./shared.js";

let view; // what the room last said, or null if this phone has yet to join
let unsent = null; // the latest tap, until the room has saved it
let sending = false;
let refusal = "";

const post = async (path, facts) =>
  (await request(`phone/${path}`, 5, { method: "POST", body: JSON.stringify(facts) })).json();
const isOpen = ({ stage } = view) => ["voting", "conferring"].includes(stage);
const isCurrent = (vote) => vote.question === view.question && vote.round === view.round;

function receive(news) {
  const sameRoom = news && view && news.code === view.code;
  if (sameRoom && news.version < view.version) return; // overtaken on the way
  const voteOpened = sameRoom && news.step !== view.step && isOpen(news);
  if (!sameRoom || voteOpened) refusal = "";
  if (!sameRoom) unsent = null;
  const moved = ["question", "round", "truth", "name"].some((fact) => news?.[fact] !== view?.[fact]);
  view = news;
  draw();
  if (moved) scrollTo(0, 0);
}

async function look(query, seconds) {
  if (view === null) return;
  try {
    receive(await (await request(`phone/view${query}`, seconds)).json());
    $("offline").hidden = true;
  } catch (error) {
    $("offline").hidden = error instanceof Refusal;
  }
}

const lookNow = () => look("", 4);

async function follow() {
  for (;;) {
    const inTouch = view && $("offline").hidden;
    await (inTouch ? look(`?step=${view.step}`, 12) : lookNow()); // the room waits for news
    await sleep($("offline").hidden ? 200 : 1000);
  }
}

async function vote(bin) {
  unsent = { question: view.question, round: view.round, bin };
  refusal = "";
  draw();
  if (sending) return;
  sending = true;
  while (unsent) await send(unsent);
  sending = false;
}

async function send(choice) {
  choice.tap ??= view.tap + 1;
  try {
    const news = await post("vote", choice);
    $("offline").hidden = true;
    receive(news);
    // If another tab had used this tap's number, it goes again with the next.
    if (isCurrent(choice) && news.vote !== choice.bin) choice.tap = null;
    else if (unsent === choice) unsent = null;
  } catch (error) {
    if (error instanceof Refusal && error.status !== 429) {
      if (unsent === choice) [unsent, refusal] = [null, error.message];
    } else {
      $("offline").hidden = error instanceof Refusal;
      await sleep(1000);
    }
  }
  draw();
}

function draw() {
  $("join").hidden = Boolean(view);
  $("room").hidden = !view;
  if (!view) return say("status", "");
  const waiting = {
    lobby: "You are in. The first question will appear here.",
    finished: "That was the last question. The results are on the projector.",
    removed: "This seat was removed from the room. Your teacher can put it back.",
  };
  say("title", view.question ? `Question ${view.question}` : "Elicit and Weigh");
  say("name", view.name);
  say("text", view.text ?? waiting[view.stage]);
  say("tip", Number.isInteger(view.tip) && `Your informant says ${view.bins[view.tip]}.`);
  say("prompt", prompt());
  say("result", result());
  $("rules").hidden = view.stage !== "lobby";
  const simulated = view.simulated ? ` This room has ${view.simulated} simulated students.` : "";
  say("seat", `Your seat key, in case you change phones: ${view.key.replace(/..../, "$&\u00a0")}.${simulated}`);
  drawSample();
  drawBins();
  drawDistance();
  drawStanding();
  const [mood, words] = status();
  $("status").className = mood;
  say("status", words);
}

function prompt() {
  if (view.stage === "voting") return "Tap the bin (the range) that you think is right.";
  if (view.stage !== "conferring") return "";
  if (!Object.keys(view.heard).length) return "You see nobody's vote this time. Tap your own.";
  return "Each ● is a neighbour's vote. Tap to keep yours, or to change it.";
}

function status() {
  if (unsent) return ["", "Your vote is not saved yet. Sending…"];
  if (refusal) return ["bad", refusal];
  if (!isOpen()) return ["", ""];
  if (view.vote !== null) return ["good", `✓ Saved: ${view.bins[view.vote]}. You can still change it.`];
  if (view.private !== null) return ["", `Your first vote, ${view.bins[view.private]}, stands unless you tap.`];
  return ["", "You have not voted yet."];
}

function result() {
  if (!view.question || isOpen()) return "";
  const last = view.vote ?? view.private;
  const changed = view.private !== null && view.private !== last;
  let own = last === null ? "You did not vote." : `You voted ${view.bins[last]}.`;
  if (changed) own = `You first voted ${view.bins[view.private]}.\nYou then voted ${view.bins[last]}.`;
  if (!view.truth) return `The vote is closed.\n${own}\nWatch the projector.`;
  const verdict = { 0: "✗ Not this time. ", 0.5: "Half right. ", 1: "✓ Right! " }[view.right] ?? "";
  return `${verdict}${view.truth}\n${own}`;
}

function drawSample() {
  $("sample").hidden = !view.sample;
  if (!view.sample) return;
  const [red, size] = view.sample;
  const ball = (_, place) => Object.assign(document.createElement("i"), { className: place < red ? "red" : "" });
  $("balls").replaceChildren(...Array.from({ length: size }, ball));
  $("balls").className = size > 20 ? "many" : "";
  say("share", `You drew ${size} balls, and ${red} ${red === 1 ? "is" : "are"} red (${Math.round((100 * red) / size)}%).`);
}

/** The buttons are kept and only relabelled, so no update takes one from under a finger. */
function drawBins() {
  $("bins").hidden = !isOpen();
  if (!isOpen()) return;
  if ($("bins").children.length !== view.bins.length) {
    $("bins").replaceChildren(...view.bins.map(binButton));
  }
  const pending = unsent && isCurrent(unsent);
  [...$("bins").children].forEach((button, bin) => {
    const heard = view.heard?.[bin] ?? 0;
    button.setAttribute("aria-pressed", bin === (pending ? unsent.bin : view.vote));
    button.classList.toggle("unsent", Boolean(pending));
    button.classList.toggle("first", view.round === 2 && bin === view.private);
    button.setAttribute("aria-label", view.bins[bin] + (heard ? `, neighbours: ${heard}` : ""));
    button.dataset.heard = heard > 4 ? `● × ${heard}` : "●".repeat(heard);
  });
}

function binButton(name, bin) {
  return Object.assign(document.createElement("button"), { textContent: name, onclick: () => vote(bin) });
}

function drawDistance() {
  $("comparison").hidden = !view.distance;
  say("distance", `You were ${view.distance} away`);
  say("average", view.average);
}

function drawStanding() {
  $("standing").hidden = !view.standing || isOpen();
  if (!view.standing) return;
  const { hits, attempts, competency, weight } = view.standing;
  say("record", `Your record: ${hits} of ${attempts} right`);
  say("competency", `It counts first votes only. Your competency, or chance of being right, is put at ${Math.round(100 * competency)}%: it starts at the class's average and follows your record.`);
  say("weight", `Your weight: ${weight.toFixed(2)}`);
}

async function join(event, report, facts) {
  event.preventDefault();
  try {
    receive(await post("join", facts));
    say(report, "");
    $("offline").hidden = true;
    $("moving").open = false;
    $("key").value = $("old-key").value = "";
  } catch (error) {
    say(report, error instanceof Refusal ? error.message : "That did not get through. Check your Wi-Fi and try again.");
  }
}

$("join").onsubmit = (event) => join(event, "refused", { code: $("code").value, nickname: $("nickname").value, key: $("key").value });
$("move").onsubmit = (event) => join(event, "not-moved", { code: view.code, key: $("old-key").value });
addEventListener("offline", () => ($("offline").hidden = false));
addEventListener("online", () => (view ? lookNow() : ($("offline").hidden = true)));
// A sleeping phone's connection dies unnoticed, so ask afresh on waking.
document.addEventListener("visibilitychange", () => document.hidden || lookNow());
$("code").value = location.pathname.split("/").pop().toUpperCase();
follow();
