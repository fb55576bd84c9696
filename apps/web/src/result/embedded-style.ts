// Figures are drawn for paper. In the dark, charts are inverted with their hues kept; those whose colours stand for
// values stay on white.
const inTheDark = `
  .picture:not(.brain, .matrix) svg { filter: invert(1) hue-rotate(180deg); mix-blend-mode: lighten; }
  .picture:is(.brain, .matrix) svg { padding: .5rem; border-radius: .5rem; background: #fff; }`;

/** Added to the report's own style, which the site's stylesheets cannot reach. */
export const EMBEDDED_STYLE = `
:host { display: block; min-width: 0; overflow-wrap: anywhere; --rule: var(--line);
  --tint: color-mix(in srgb, var(--accent) 8%, transparent); --warm: color-mix(in srgb, #e69f00 10%, transparent); }
:host([data-brief]) :is(.origin, .title, #methods, #settings) { display: none; }
:host([data-brief]) .heading { margin-top: 1.75rem; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
.title, .heading { font-family: var(--serif); font-weight: 600; }
.heading { font-size: 1.35rem; }
section { scroll-margin-top: 5rem; }
table { border-color: var(--muted); }
th { border-color: var(--muted); }
@media screen and (prefers-color-scheme: dark) {${inTheDark} }
`;
