// A classic script that the page waits for, so that its first paint already has the right theme.
{
  const KEY = "throwdown.v1.theme";
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (systemDark.matches ? "dark" : "light");
  const page = document.documentElement;

  /** Storage throws where site data is blocked, until cookies.js has put a stand-in in its place. */
  function chosenTheme() {
    try {
      return localStorage.getItem(KEY);
    } catch {
      return null;
    }
  }

  function applyTheme() {
    page.dataset.theme = chosenTheme() ?? systemTheme();
    document.querySelector("#theme")?.setAttribute("aria-pressed", `${page.dataset.theme === "dark"}`);
    dispatchEvent(new Event("resize")); // canvases repaint on it
  }

  /** Switching back to the system's theme means following the system again. */
  function switchTheme() {
    const other = page.dataset.theme === "dark" ? "light" : "dark";
    if (other === systemTheme()) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, other);
    applyTheme();
  }

  applyTheme();
  systemDark.addEventListener("change", applyTheme);
  addEventListener("storage", applyTheme);
  addEventListener("DOMContentLoaded", () => {
    applyTheme();
    document.querySelector("#theme")?.addEventListener("click", switchTheme);
  });
}
