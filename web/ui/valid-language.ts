/** uPlot gives the browser's language to Intl as it loads, and a POSIX locale ("C", "en-US@posix") makes that throw. */
try {
  Intl.getCanonicalLocales(navigator.language);
} catch {
  Object.defineProperty(navigator, "language", { value: "en" });
}
