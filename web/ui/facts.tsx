/** Figures with their names. Those that are false or empty are left out. */
export function Facts({ facts }: { facts: Record<string, string | false> }) {
  return (
    <dl class="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
