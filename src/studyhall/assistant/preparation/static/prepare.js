// Runs the pipeline on the reviewed resume. Its session is named after the review, so a second click finds the same interview.

import { api, toast } from "/static/web/kit.js";

document.getElementById("begin")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const { review } = form.dataset;
  form.ariaBusy = "true";
  try {
    const { structured, error_msg: failure, content } = await api("POST", "/api/v1/agents/run", {
      agent_type: "multi_agent",
      pipeline_mode: true,
      session_id: `prepare_${review}`,
      context: { pipeline_key: "job_preparation", resume_review_id: review, length: form.elements.extent.value },
    });
    if (structured.step_2?.success) location.assign(structured.step_2.url);
    else toast(failure ?? content, "bad");
  } catch (error) {
    toast(error.message, "bad");
  }
  form.ariaBusy = null;
});
