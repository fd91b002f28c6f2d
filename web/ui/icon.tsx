const PATHS = {
  mill: "M4 6h10M4 12h16M4 18h10M17 8.5l3.5 3.5-3.5 3.5",
  close: "M7 7l10 10M17 7L7 17",
  swap: "M5 9h13l-3-3M19 15H6l3 3",
  up: "M7 14l5-5 5 5",
  down: "M7 10l5 5 5-5",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  tray: "M12 4v11M7.5 10.5L12 15l4.5-4.5M4 15v5h16v-5",
  check: "M5 12.5l4.5 4.5L19 7.5",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.1",
  question: "M12 3a9 9 0 1 0 .01 0M9.5 9.5a2.5 2.5 0 1 1 2.5 2.5v1.5M12 16.5v.1",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
