// Brings the review page up to date with what the marks have taught, without moving what the teacher is at.

import { showLocalTimes, toast } from "/static/web/kit.js";

const queue = document.getElementById("queue");
const cardsIn = (root) => [...root.querySelectorAll(".review")];
const answersIn = (card) => [...card.querySelectorAll("[data-answer]")].map((box) => box.dataset.answer);
const isReached = (card) => "touched" in card.dataset || card.contains(document.activeElement);
let refreshes = Promise.resolve();
let isRefreshDue = false;

/** However fast the marks come, one refresh runs and one waits. */
export function refreshSoon() {
  if (isRefreshDue) return;
  isRefreshDue = true;
  refreshes = refreshes.catch(() => {}).then(() => {
    isRefreshDue = false;
    return refresh();
  });
}

async function refresh() {
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.getElementById("queue")) return; // the login has ended
  showLocalTimes(page);
  const inHand = cardsInHand();
  const [id, top] = [inHand[0]?.id, inHand[0]?.getBoundingClientRect().top];

  const reorders = "reorders" in queue.dataset;
  if (reorders) dropCardsAfter(inHand.at(-1));
  for (const card of cardsIn(queue)) (isReached(card) ? showDoubt : redraw)(card, page.getElementById(card.id));
  if (reorders) addCards(page);
  showChecks(page);
  for (const count of document.querySelectorAll("[data-count]")) {
    redraw(count, page.querySelector(`[data-count="${count.dataset.count}"]`));
  }
  if (id) scrollBy({ top: document.getElementById(id).getBoundingClientRect().top - top, behavior: "instant" });
}

/** The card that has the focus or, as on a phone, all that the teacher may be reading. */
function cardsInHand() {
  const begun = cardsIn(queue).filter((card) => card.getBoundingClientRect().top < innerHeight);
  const onScreen = begun.filter((card) => card.getBoundingClientRect().bottom > 0);
  const focused = onScreen.find((card) => card.contains(document.activeElement));
  if (focused) return [focused];
  return onScreen.length ? onScreen : begun.slice(-1);
}

function dropCardsAfter(last) {
  const cards = cardsIn(queue);
  for (const card of cards.slice(cards.indexOf(last) + 1)) if (!isReached(card)) card.remove();
}

function redraw(card, fresh) {
  if (!fresh) return;
  // Cards that fold or unfold would move the page under the teacher's finger.
  const folds = card.querySelectorAll("details");
  fresh.querySelectorAll("details").forEach((fold, index) => (fold.open = folds[index]?.open));
  if (!card.isEqualNode(fresh)) card.replaceWith(fresh);
}

/** A card that the teacher has reached keeps its draft and what was typed, but not a sureness that was withdrawn. */
function showDoubt(card, fresh) {
  const doubt = fresh?.querySelector("[data-doubt]");
  if (doubt && !card.querySelector("[data-saved], [data-doubt]")) card.querySelector("[data-status]").replaceChildren(doubt);
}

/** Appends the cards that are not on the page, in their new order, and the way on from them. */
function addCards(page) {
  const shown = new Set(cardsIn(queue).flatMap(answersIn));
  const isNew = (card) => !document.getElementById(card.id) && !answersIn(card).some((id) => shown.has(id));
  for (const card of cardsIn(page).filter(isNew)) {
    const before = cardsIn(queue).at(-1);
    if (!before) queue.replaceChildren();
    if (before?.dataset.question !== card.dataset.question) card.querySelector(".asked")?.setAttribute("open", "");
    queue.append(card);
  }
  const [pager, fresh] = [document, page].map((root) => root.getElementById("pager"));
  if (pager.isEqualNode(fresh)) return;
  const hadFocus = document.activeElement.id === "onward";
  pager.replaceWith(fresh);
  if (hadFocus) document.getElementById("onward").focus({ preventScroll: true });
}

/** The notices are at the top of the page, so a new withdrawal is also told where the teacher is. */
function showChecks(page) {
  const [checks, fresh] = [document, page].map((root) => root.getElementById("checks"));
  if (!checks) return;
  const told = [...checks.querySelectorAll("[data-withdrawn]")].map((notice) => notice.dataset.withdrawn);
  for (const notice of fresh.querySelectorAll("[data-withdrawn]")) {
    if (!told.includes(notice.dataset.withdrawn)) toast(notice.querySelector("b").textContent, "warn");
  }
  redraw(checks, fresh);
}
