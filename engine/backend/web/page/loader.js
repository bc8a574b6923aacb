// Downloads Python and the game's archives, and moves the progress bar.

import { element } from "./notice.js";

// The rest of the bar is for starting Python and the game.
const DOWNLOAD_SHARE = 0.85;

export async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} is missing (${response.status}).`);
  return response;
}

export async function loadPython(manifest) {
  const plainFetch = window.fetch;
  try {
    return await new Promise((resolve, reject) => {
      // Pyodide fetches its own files, has no hook for progress, and only logs what goes wrong.
      window.fetch = watched(plainFetch, manifest.bytes, reject);
      unpacked(manifest).then(resolve, reject);
    });
  } finally {
    window.fetch = plainFetch;
  }
}

async function unpacked(manifest) {
  const runtime = import("./runtime/pyodide.js").then(({ loadPyodide }) =>
    loadPyodide({ indexURL: new URL("runtime/", location.href).href }),
  );
  const archives = manifest.archives.map(async ({ url }) => (await download(url)).arrayBuffer());
  const [pyodide, ...contents] = await Promise.all([runtime, ...archives]);
  manifest.archives.forEach(({ into, format }, index) => {
    pyodide.unpackArchive(contents[index], format ?? "zip", { extractDir: into });
  });
  pyodide.FS.chdir(manifest.cwd);
  pyodide.pyimport("sys").path.splice(0, 0, ...manifest.path);
  element("progress").value = (1 + DOWNLOAD_SHARE) / 2;
  return pyodide;
}

function watched(plainFetch, sizes, fail) {
  const whole = (url) => new URL(url, location.href).href;
  const expected = new Map(Object.entries(sizes).map(([url, size]) => [whole(url), size]));
  // Scripts are imported and not fetched, so their progress can't be seen.
  let total = 0;
  for (const [url, size] of expected) total += url.endsWith(".js") ? 0 : size;
  let received = 0;

  async function count(body) {
    const reader = body.getReader();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      received += part.value.length;
      element("progress").value = DOWNLOAD_SHARE * Math.min(received / total, 1);
    }
  }

  return async (url, options) => {
    const response = await plainFetch(url, options).catch((error) => {
      fail(error);
      throw error;
    });
    const name = whole(url).split("/").pop();
    if (!response.ok) fail(new Error(`${name} is missing (${response.status}).`));
    else if (expected.has(whole(url))) count(response.clone().body).catch(fail);
    // A browser compiles WebAssembly as it arrives only under this type, which some hosts lack.
    const headers = { "content-type": "application/wasm" };
    const mistyped =
      name.endsWith(".wasm") && response.headers.get("content-type") !== headers["content-type"];
    return response.ok && mistyped ? new Response(response.body, { headers }) : response;
  };
}
