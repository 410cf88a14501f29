// Measures the page in each frame, and leaves the results as JSON for browser.rs. Each count is of a fault.
addEventListener("load", () => {
  const measure = (frame) => {
    const page = frame.contentDocument;
    const all = (selector) => [...page.querySelectorAll(selector)];
    const isClipped = (text) => {
      const [own, picture] = [text, text.closest("svg.abduce")].map((element) => element.getBoundingClientRect());
      return own.left < picture.left - 1 || own.right > picture.right + 1 || own.bottom > picture.bottom + 1;
    };
    return {
      name: frame.name,
      width: frame.width,
      text: page.body.textContent,
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      requests: frame.contentWindow.performance.getEntriesByType("resource").length,
      foreign: all("script, img, link, iframe, i, u, [onerror]").length,
      ran: window.ran ?? 0,
      flat: all("math, svg.abduce").filter((element) => element.getBoundingClientRect().width < 1).length,
      clipped: all("svg text").filter(isClipped).length,
    };
  };
  const results = document.createElement("xmp");
  results.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(measure));
  document.body.replaceChildren(results);
});
