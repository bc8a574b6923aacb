// What the page shows in place of the game. Every word goes in as text, never as markup.

export const element = (id) => document.getElementById(id);

export function showState(state, message = "") {
  document.body.dataset.state = state;
  element("message").textContent = message;
  element("again").hidden = !["ended", "crashed"].includes(state);
}

export function downloadLink(bytes) {
  return URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
}

export function showCrash(heading, message, traceback, replayName, replay) {
  showState("crashed", message);
  element("heading").textContent = heading;
  element("traceback").textContent = traceback;
  element("details").hidden = false;
  if (replay) {
    const link = element("replay");
    link.href = downloadLink(replay);
    link.download = replayName;
    element("replay-command").textContent = `hesper replay ${replayName}`;
    link.hidden = element("replay-help").hidden = false;
  }
}

element("again").addEventListener("click", () => location.reload());
