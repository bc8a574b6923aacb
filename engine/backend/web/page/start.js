// Not a module, so that it runs, and can say what is wrong, even where modules can't be loaded.
import("./main.js").catch((error) => {
  document.body.dataset.state = "failed";
  document.getElementById("message").textContent =
    location.protocol === "file:"
      ? "A browser runs this game only from a web server. Upload the folder, or serve it with: python -m http.server"
      : `The game couldn't be loaded: ${error.message}`;
});
