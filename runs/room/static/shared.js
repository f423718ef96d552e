export const $ = (id) => document.getElementById(id);
export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

/** The room said no. Any other failure means that it could not be reached. */
export class Refusal extends Error {}

export async function request(path, seconds, options = {}) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), seconds * 1000);
  const response = await fetch(path, { ...options, signal: patience.signal });
  if (response.ok) return response;
  const { error } = await response.json();
  throw Object.assign(new Refusal(error), { status: response.status });
}

/** Show words, always as text, or hide the element if there are none. */
export function say(id, words) {
  if ($(id).textContent !== (words || "")) $(id).textContent = words || "";
  $(id).hidden = !words;
}
