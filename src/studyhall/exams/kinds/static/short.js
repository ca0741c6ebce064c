// The editor's controls for a reference answer and a rubric.

import { amount, labelled, prose, rows, widgets } from "/static/exams/editor/fields.js";
import { rubricOffer } from "/static/exams/rubrics/offer.js";

function short(question, redraw) {
  const point = (item) => [
    labelled("point", prose(item, "point", { rows: 1, required: true }), "grow"),
    labelled("points", amount(item, "points", { required: true }), "brief"),
  ];
  return [
    labelled("reference", prose(question, "reference")),
    question.rubric?.length ? [] : rubricOffer(question, redraw),
    rows((question.rubric ??= []), "add_point", () => ({ point: "", points: 1 }), point, redraw),
  ];
}

widgets.set(import.meta.url, { controls: short });
