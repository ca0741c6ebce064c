// A student's exam page.

import { answering } from "./answering.js";
import { followNews } from "./news.js";
import { sheetView } from "./reading.js";

const byId = (id) => document.getElementById(id);
const { address } = byId("state").dataset;
const state = JSON.parse(byId("state").textContent);
const look = ({ phase, late, published }) => JSON.stringify([phase, late, published]);

byId("handed-in")?.append(sheetView(JSON.parse(byId("handed-in").textContent)));
if (state.phase === "open") answering(address, state);
else followNews(address, state, (news) => look(news) !== look(state) && location.reload());
