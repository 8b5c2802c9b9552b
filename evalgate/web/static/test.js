// Starts a test, shows its progress, and cancels it. A typed key leaves its field as it is sent, and is kept nowhere.

const POLL_MILLISECONDS = 400;

let choices = [];
let job = null;

const isActive = () => ["running", "cancelling"].includes(job?.state);
const currentChoice = () => choices.find(({ suite, system }) => suite === byId("suite").value && system === byId("system").value);

function fillSelect(id) {
  const names = new Set(choices.map((choice) => choice[id]));
  byId(id).replaceChildren(...[...names].map((name) => Object.assign(el("option", name), { value: name })));
  byId(id).addEventListener("change", showKeyFields);
}

function showKeyFields() {
  const { keys, other_keys: takesOtherKeys } = currentChoice();
  const fields = keys.map(({ name, is_set: isSet }) => {
    const placeholder = isSet ? "Leave empty to use the server's" : "Not set on the server";
    const input = Object.assign(el("input"), { type: "password", autocomplete: "off", placeholder });
    input.dataset.variable = name;
    return el("label", name, input);
  });
  byId("keys").replaceChildren(...fields);
  byId("keys").hidden = !keys.length;
  byId("other-key").hidden = !takesOtherKeys;
  byId("other-value").value = "";
  byId("key-note").hidden = !keys.length && !takesOtherKeys;
}

// Returns the typed keys by variable, and empties their fields.
function takeKeys() {
  const keys = {};
  if (byId("other-value").value) keys[byId("other-name").value.trim()] = byId("other-value").value;
  for (const input of byId("keys").querySelectorAll("input")) {
    if (input.value) keys[input.dataset.variable] = input.value;
  }
  showKeyFields();
  return keys;
}

function describeJob() {
  if (job.state === "finished") return [state(job.verdict), " ", link(`/runs/${job.run}`, `Open the report on ${job.run}`)];
  if (job.state === "failed") return [state("ERROR"), " The test could not be finished."];
  if (job.state === "cancelled") return ["Cancelled."];
  if (job.state === "cancelling") return ["Cancelling…"];
  const count = job.total ? `: ${job.done} of ${job.total}` : "…";
  return [job.step + count + (job.errors ? `, with ${quantity(job.errors, "error")}` : "")];
}

function showJob() {
  byId("job").hidden = false;
  byId("job-title").replaceChildren(el("span", `${job.suite}, with ${job.system}`));
  byId("job-state").replaceChildren(el("span", describeJob()));
  byId("job-messages").replaceChildren(...job.messages.map((message) => el("p.notice.text", prose(message))));
  byId("job-messages").hidden = !job.messages.length;
  byId("bar").hidden = !isActive();
  if (job.total) byId("bar").value = job.done / job.total;
  else byId("bar").removeAttribute("value");
  byId("cancel").parentElement.hidden = job.state !== "running";
  byId("order").querySelector("fieldset").disabled = isActive();
}

// Shows the test until it ends. If the server does not answer, it goes on asking.
async function follow(started) {
  job = started;
  showJob();
  while (isActive()) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    try {
      job = await ask(`/api/tests/${job.id}`);
      showProblem();
    } catch (error) {
      showProblem(error.message);
      if (error.status < 500) job = { ...job, state: "failed" };
    }
    showJob();
  }
}

async function startTest(event) {
  event.preventDefault();
  showProblem();
  scrollTo(0, 0); // The progress, or an error, appears above the form.
  const { suite, system } = currentChoice();
  await follow(await ask("/api/tests", { suite, system, keys: takeKeys() }));
}

async function loadChoices() {
  const view = await ask("/api/tests");
  choices = view.choices;
  if (!choices.length) {
    showProblem("There is nothing to test. The workspace needs a suite, and `system.yaml` or a file in `systems/`.");
    return;
  }
  fillSelect("suite");
  fillSelect("system");
  showKeyFields();
  byId("order").hidden = false;
  if (view.latest) await follow(view.latest);
}

const showError = (error) => showProblem(error.message);

byId("order").addEventListener("submit", (event) => startTest(event).catch(showError));
byId("cancel").addEventListener("click", () => ask(`/api/tests/${job.id}/cancel`, {}).catch(showError));
loadChoices().catch(showError);
